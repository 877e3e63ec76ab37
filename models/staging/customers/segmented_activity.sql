{{ config(enabled=attrition.is_on('churn'), materialized='view') }}

with clock as (
    select * from {{ ref('attrition', 'customer_clock') }}
),

activity as (
    select * from {{ ref('attrition', 'read_activity') }}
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
    -- A number where the input has one. The passes over all rows match on it, which is quicker.
    activity.customer_id as stored_id,
    cast(activity.customer_id as string) as customer_id,
    activity.occurred_at,
    cast(activity.occurred_at as date) as occurred_on,
    activity.order_id,
    activity.event_id,
    {% for signal in attrition.signal_names() %}
        coalesce(activity.signal_{{ loop.index }}, 0) as signal_{{ loop.index }},
    {% endfor %}
    coalesce(activity.segment, lent_segments.segment, clock.default_segment) as segment,
    -- Narrowing a decimal is slow, so only a product is narrowed.
    coalesce(
        activity.revenue, cast(activity.quantity * activity.unit_price as decimal(28, 8)), 0
    ) as revenue,
    cast(activity.occurred_at as date) > clock.as_of as is_after_as_of
from activity
cross join clock
left join lent_segments on cast(activity.customer_id as string) = lent_segments.customer_id
