{{ config(enabled=attrition.is_on('churn')) }}

with clock as (
    select * from {{ ref('attrition', 'customer_clock') }}
),

lapsed as (
    select distinct
        segment,
        customer_id
    from {{ ref('attrition', 'churn_customers') }}
    where standing = 'lapsed' and is_inferred
),

lives as (
    select
        lives.*,
        greatest(lives.last_active_on, lives.started_on) as last_seen_on,
        lives.has_churned or lapsed.customer_id is not null as has_left,
        case
            when lives.churned_on is not null then greatest(lives.churned_on, lives.started_on)
            when lapsed.customer_id is not null
                then greatest(lives.last_active_on, lives.started_on)
        end as left_on,
        case when row_number() over in_order > 1 then lives.started_on end as owns_from,
        lead(lives.started_on) over in_order as owns_until
    from {{ ref('attrition', 'churn_lives') }} as lives
    left join lapsed on lives.segment = lapsed.segment and lives.customer_id = lapsed.customer_id
    {% if attrition.is_on('cohorts') %}
        -- When a customer older than the data began, or what they paid at first, is unknown.
        inner join {{ ref('attrition', 'stg_customers') }} as customers
            on lives.segment = customers.segment and lives.customer_id = customers.customer_id
        inner join {{ ref('attrition', 'cohort_sizes') }} as sizes
            on customers.segment = sizes.segment and customers.cohort = sizes.cohort
        inner join {{ ref('attrition', 'periods') }} as periods on customers.cohort = periods.period
        inner join clock on periods.period_end >= clock.first_activity_on
        where not sizes.is_opening_cohort
    {% endif %}
    window in_order as (partition by lives.segment, lives.customer_id order by lives.started_on)
),

-- A lapse shows only after a silence, so who left lately is not yet known. The wait is the silence
-- that nine in ten current customers are within.
waits as (
    select
        lives.segment,
        cast(round(percentile_cont(0.9) within group (
            order by {{ attrition.days_between('lives.last_seen_on', 'clock.as_of') }}
        ) + 1e-6) as integer) as days
    from lives
    cross join clock
    where lives.is_inferred and not lives.has_left
    group by lives.segment
),

known as (
    select
        lives.*,
        clock.as_of,
        clock.as_of - coalesce(waits.days, 0) as known_until
    from lives
    cross join clock
    left join waits on lives.segment = waits.segment
)

select
    segment,
    customer_id,
    started_on,
    left_on,
    known_until,
    owns_from,
    owns_until,
    has_left,
    has_left and coalesce(left_on <= known_until, true) as is_known_leaver,
    {% for name, until in {'days_lived': 'as_of', 'days_known': 'known_until'}.items() %}
        coalesce(
            tenure_days, {{ attrition.days_between('started_on', 'least(left_on, ' ~ until ~ ')') }}
        ) as {{ name }},
    {% endfor %}
    -- It stands in for payments where there are none to count.
    {% if attrition.is_on('cohorts') %}
        cast(null as double) as daily_revenue
    {% else %}
        cast(monthly_revenue as double) / {{ attrition.days_in_month() }} as daily_revenue
    {% endif %}
from known
