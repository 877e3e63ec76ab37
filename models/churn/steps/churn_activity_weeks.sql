{{ config(enabled=attrition.is_on('churn')) }}

with activity as (
    select * from {{ ref('attrition', 'stg_activity') }}
),

spells as (
    select * from {{ ref('attrition', 'churn_spells') }}
),

clock as (
    select * from {{ ref('attrition', 'customer_clock') }}
),

dated as (
    select
        activity.*,
        spells.customer_key,
        greatest(
            {{ attrition.churn_week('activity.occurred_on', 'clock.as_of') }}, spells.start_week
        ) as week
    from activity
    inner join spells
        on activity.segment = spells.segment and activity.customer_id = spells.customer_id
    cross join clock
)

select
    customer_key,
    week,
    {% for _ in attrition.signal_names() %}
        sum(signal_{{ loop.index }}) as signal_{{ loop.index }},
    {% endfor %}
    cast(count(distinct case when not is_refund then occurred_on end) as integer) as active_days,
    max(case when revenue > 0 then 1 else 0 end) as has_order,
    sum(case when is_refund then 0 else revenue end) as spend,
    sum(case when is_refund then -revenue else 0 end) as refunds
from dated
group by customer_key, week
