{{ config(enabled=attrition.is_on('churn'), materialized='view') }}

-- A subscriber's bills come by the calendar, and say nothing of how they behave.
select
    activity.segment,
    activity.customer_id,
    activity.occurred_on,
    {% for _ in attrition.signal_names() %}
        activity.signal_{{ loop.index }},
    {% endfor %}
    case when segments.segment is null then activity.revenue else 0 end as revenue,
    activity.is_refund
from {{ ref('attrition', 'stg_activity') }} as activity
left join {{ ref('attrition', 'subscription_segments') }} as segments
    on activity.segment = segments.segment and segments.is_subscription
where segments.segment is null or {{ attrition.is_usage() }}
