{{ config(enabled=attrition.is_on('cohorts'), materialized='view') }}

with takings as (
    select
        segment,
        period,
        sum(cast(revenue as decimal(38, 8))) as revenue
    from {{ ref('attrition', 'cohorts__panel') }}
    group by segment, period
)

select
    segments.segment,
    segments.is_subscription,
    clock.as_of,
    periods.period_index,
    periods.period_end,
    periods.is_complete and periods.period_end >= clock.first_activity_on as is_complete,
    cast(coalesce(takings.revenue, 0) as double) as revenue
from {{ ref('attrition', 'subscription_segments') }} as segments
cross join {{ ref('attrition', 'customer_clock') }} as clock
cross join {{ ref('attrition', 'periods') }} as periods
left join takings on segments.segment = takings.segment and periods.period = takings.period
