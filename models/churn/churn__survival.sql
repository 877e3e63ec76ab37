{{ config(enabled=attrition.is_on('churn')) }}

{% set z = attrition.z_95() %}

with unknown_ages as (
    select distinct
        spells.segment,
        spells.customer_id
    from {{ ref('attrition', 'churn_unknown_ages') }} as unknown
    inner join {{ ref('attrition', 'churn_spells') }} as spells
        on unknown.customer_key = spells.customer_key
),

lives as (
    select
        lives.segment,
        lives.has_churned,
        coalesce({{ attrition.days_between('lives.started_on', 'lives.entered_on') }}, 0)
            as first_day,
        coalesce(lives.tenure_days, {{ attrition.days_between(
            'lives.started_on', 'coalesce(lives.churned_on, clock.as_of)'
        ) }}) as last_day
    from {{ ref('attrition', 'churn_lives') }} as lives
    cross join {{ ref('attrition', 'customer_clock') }} as clock
    left join unknown_ages
        on lives.segment = unknown_ages.segment and lives.customer_id = unknown_ages.customer_id
    where not lives.is_inferred and unknown_ages.customer_id is null
),

longest_lives as (
    select
        segment,
        cast(floor(max(last_day) / 30.4375) as integer) as months
    from lives
    group by segment
),

month_numbers as (
    select
        segment,
        {{ attrition.integer_range(1, 'months') }} as month_number
    from longest_lives
),

changes as (
    select
        segment,
        first_day as day,
        1 as joined,
        0 as ended,
        0 as churned
    from lives
    where last_day >= first_day
    union all
    select
        segment,
        last_day as day,
        0 as joined,
        1 as ended,
        case when has_churned then 1 else 0 end as churned
    from lives
    where last_day >= first_day
    union all
    -- Every month gets a row, on its last day.
    select
        segment,
        cast(ceil(30.4375 * month_number) as integer) + 1 as day,
        0 as joined,
        0 as ended,
        0 as churned
    from month_numbers
),

days as (
    select
        segment,
        day,
        -- A month ends a day late, so that an anniversary falls in it whatever the months' lengths.
        greatest(cast(floor((day - 2) / 30.4375) as integer) + 1, 1) as tenure_months,
        sum(churned) as churned,
        sum(sum(joined - ended)) over (partition by segment order by day) + sum(ended) as at_risk
    from changes
    group by segment, day
),

months as (
    select
        segment,
        tenure_months,
        max(at_risk) as at_risk,
        sum(churned) as churned,
        -- Kaplan and Meier's estimate, with Greenwood's variance. If all leave, it goes to zero.
        sum(sum(cast(ln(greatest(1 - churned / greatest(at_risk, 1), 1e-300)) as decimal(28, 15))))
            over by_tenure as log_survival,
        sum(sum(cast(churned / greatest(at_risk * (at_risk - churned), 1) as decimal(28, 15))))
            over by_tenure as variance
    from days
    group by segment, tenure_months
    window by_tenure as (partition by segment order by tenure_months)
),

curves as (
    select
        *,
        exp(cast(log_survival as double)) as survival,
        exp({{ z }} * sqrt(cast(variance as double)) / nullif(-cast(log_survival as double), 0))
            as widening
    from months
    where at_risk > 0
)

select
    segment,
    tenure_months,
    cast(at_risk as bigint) as at_risk,
    cast(churned as bigint) as churned,
    survival,
    power(survival, widening) as survival_lower,
    power(survival, 1 / widening) as survival_upper
from curves
order by segment, tenure_months
