{{ config(enabled=attrition.is_on('churn'), materialized='view') }}

with clock as (
    select * from {{ ref('attrition', 'customer_clock') }}
),

activity as (
    select * from {{ ref('attrition', 'identified_activity') }}
),

lent_segments as (
    select
        records.customer_id,
        min(records.segment) as segment
    from {{ ref('attrition', 'customer_records') }} as records
    inner join clock on clock.customers_have_segment
    group by records.customer_id, clock.activity_has_segment
    -- Where there is no choice, customer_starts stops the build.
    having count(*) = 1 or not clock.activity_has_segment
)

select
    activity.source_name,
    activity.source_row,
    coalesce(activity.segment, lent_segments.segment, clock.default_segment) as segment,
    activity.stored_id,
    activity.occurred_on,
    activity.order_id,
    activity.event_id,
    activity.period_start,
    activity.period_end,
    activity.plan,
    activity.subscription_id,
    upper(activity.currency) as currency,
    activity.revenue is not null as has_amount,
    -- A constant, by which the engine skips each pass that looks for refunds in a column.
    activity.has_refunded or activity.has_refunded_at as has_refunds,
    activity.net_amount as amount,
    activity.net_refund as refund,
    greatest(cast(activity.refunded_at as date), activity.occurred_on) as refunded_on,
    {% for signal in attrition.signal_names() %}
        coalesce(activity.signal_{{ loop.index }}, 0) as signal_{{ loop.index }},
    {% endfor %}
    {% for name in attrition.order_breakdowns() %}
        {{ 'activity.occurred_at,' if loop.first }}
        activity.breakdown_{{ loop.index }},
    {% endfor %}
    activity.unread,
    activity.unread_order,
    activity.not_kept_for,
    clock.as_of,
    -- The default date is that of the last row kept, so later rows keep their own reason.
    coalesce(activity.occurred_on > clock.as_of, false)
    and (activity.not_kept_for is null or settings.as_of is not null) as is_after_as_of
from activity
cross join {{ ref('attrition', 'settings') }} as settings
cross join clock
left join lent_segments on cast(activity.stored_id as string) = lent_segments.customer_id
