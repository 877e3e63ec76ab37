{{ config(enabled=attrition.is_on('cohorts')) }}

with customers as (
    select * from {{ ref('attrition', 'stg_customers') }}
),

subscription_segments as (
    select segment from {{ ref('attrition', 'subscription_segments') }}
    where is_subscription
),

totals as (
    select
        activity.segment,
        activity.customer_id,
        activity.period_index,
        bool_or(not activity.is_refund) as is_active,
        sum(activity.revenue) as revenue,
        false as is_recurring
    from {{ ref('attrition', 'stg_activity') }} as activity
    left join subscription_segments on activity.segment = subscription_segments.segment
    where subscription_segments.segment is null
    group by activity.segment, activity.customer_id, activity.period_index
    union all
    -- A subscriber is worth a period at their closing MRR, whenever their bills happen to fall.
    select
        held.segment,
        held.customer_id,
        held.period_index,
        true as is_active,
        {{ attrition.share_of('held.mrr', 12, 'settings.periods_per_year') }} as revenue,
        true as is_recurring
    from {{ ref('attrition', 'subscriber_periods') }} as held
    inner join subscription_segments on held.segment = subscription_segments.segment
    inner join {{ ref('attrition', 'periods') }} as periods
        on held.period_index = periods.period_index
    inner join {{ ref('attrition', 'customer_clock') }} as clock
        on periods.period_end >= clock.first_activity_on
    cross join {{ ref('attrition', 'settings') }} as settings
    where held.period_index >= held.cohort_index
)

select
    totals.segment,
    totals.customer_id,
    customers.cohort_index,
    customers.started_on,
    customers.first_active_on,
    totals.period_index,
    totals.is_active,
    totals.revenue,
    totals.is_recurring,
    lag(totals.period_index) over by_kind as previous_index,
    lag(totals.revenue) over by_kind as previous_revenue,
    lead(totals.period_index) over by_kind as next_index
from totals
inner join customers
    on totals.segment = customers.segment and totals.customer_id = customers.customer_id
window by_kind as (
    partition by totals.segment, totals.customer_id, totals.is_active order by totals.period_index
)
