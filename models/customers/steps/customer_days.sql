{{ config(enabled=attrition.is_on('churn')) }}

with activity as (
    select * from {{ ref('attrition', 'stg_activity') }}
),

-- A subscriber's bills come by the calendar, and their outlook comes from their renewals.
spells as (
    select * from {{ ref('attrition', 'churn_spells') }}
    where not is_subscription
),

clock as (
    select * from {{ ref('attrition', 'customer_clock') }}
),

{% set row_day = attrition.churn_row_day('activity.occurred_on') %}
days as (
    select
        spells.customer_key,
        cast({{ attrition.days_between('clock.as_of', row_day) }} as integer) as day,
        bool_or(not activity.is_refund) as is_active,
        coalesce(sum(case when not activity.is_refund then activity.revenue end), 0) as spend,
        coalesce(sum(activity.revenue), 0) as revenue
    from activity
    inner join spells
        on activity.segment = spells.segment and activity.customer_id = spells.customer_id
    cross join clock
    group by 1, 2
)

select
    *,
    cast(floor((day - 1) / 7) as integer) as week,
    case
        when is_active then day - lag(day) over (partition by customer_key, is_active order by day)
    end as gap_days
from days
