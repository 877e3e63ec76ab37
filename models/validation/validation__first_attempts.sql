{{ config(enabled=attrition.is_on('teaching'), tags='teaching') }}

{% set horizon = attrition.churn_horizon() %}
{% set measures = {
    'share valued at zero': 'avg(case when ESTIMATE <= 0 then 1 else 0 end)',
    'root mean squared error': 'sqrt(avg(cast(power(ESTIMATE - actual, 2) as decimal(38, 6))))',
} %}

with streaks as (
    select * from {{ ref('attrition', 'validation_risk_mistakes') }}
    where kind = 'streak'
),

-- Expected value is what a customer is worth if kept, so it is judged on those who were.
kept as (
    select * from {{ ref('attrition', 'churn_customer_weeks') }}
    where week = -{{ horizon }} and tenure_start >= {{ horizon }} and event_week is null
),

spells as (
    select * from {{ ref('attrition', 'churn_spells') }}
),

later as (
    select
        customer_key,
        cast(sum(spend - refunds) as double) as revenue
    from {{ ref('attrition', 'churn_activity_weeks') }}
    where week >= -{{ horizon }}
    group by customer_key
),

valued as (
    select
        spells.segment,
        {{ horizon }} * kept.spend_mean_8w as recent,
        {{ horizon }} * kept.spend_mean_lifetime as lifetime,
        coalesce(later.revenue, 0) as actual
    from kept
    inner join spells on kept.customer_key = spells.customer_key
    left join later on kept.customer_key = later.customer_key
)

select
    segment,
    'absolute inactivity streak' as attempt,
    measure,
    first_attempt,
    corrected,
    truth
from streaks
{% for measure, formula in measures.items() %}
    union all
    select
        segment,
        'eight-week value' as attempt,
        '{{ measure }}' as measure,
        {{ formula | replace('ESTIMATE', 'recent') }} as first_attempt,
        {{ formula | replace('ESTIMATE', 'lifetime') }} as corrected,
        null as truth
    from valued
    group by segment
{% endfor %}
order by segment, attempt, measure
