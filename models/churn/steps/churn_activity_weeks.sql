{{ config(enabled=attrition.is_on('churn')) }}

with activity as (
    select * from {{ ref('attrition', 'churn_activity') }}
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
        spells.start_week,
        {{ attrition.churn_week(attrition.churn_row_day('activity.occurred_on'), 'clock.as_of') }}
            as week,
        cast(mod({{ attrition.days_between('activity.occurred_on', 'clock.as_of') }}, 7) as integer)
            as weekday
    from activity
    inner join spells
        on activity.segment = spells.segment and activity.customer_id = spells.customer_id
    cross join clock
    where
        coalesce(activity.occurred_on >= spells.owns_from, true)
        and coalesce(activity.occurred_on < spells.owns_until, true)
),

weekly as (
    select
        customer_key,
        start_week,
        week,
        {% for _ in attrition.signal_names() %}
            sum(signal_{{ loop.index }}) as signal_{{ loop.index }},
        {% endfor %}
        -- A bit for each day is twice as quick as counting distinct days.
        cast(bit_count(bit_or(case when is_refund then 0 else 1 << weekday end)) as integer)
            as active_days,
        cast(bit_count(bit_or(case when revenue > 0 then 1 << weekday else 0 end)) as integer)
            as order_days,
        max(case when revenue > 0 then 1 else 0 end) as has_order,
        sum(case when is_refund then 0 else revenue end) as spend,
        sum(case when is_refund then -revenue else 0 end) as refunds
    from dated
    group by customer_key, start_week, week
)

select
    customer_key,
    week,
    {% for _ in attrition.signal_names() %}
        signal_{{ loop.index }},
    {% endfor %}
    active_days,
    order_days,
    has_order,
    spend,
    refunds
from weekly
where week > start_week
union all
-- Activity from before a sign-up counts in its week.
select
    customer_key,
    start_week as week,
    {% for _ in attrition.signal_names() %}
        sum(signal_{{ loop.index }}) as signal_{{ loop.index }},
    {% endfor %}
    cast(sum(active_days) as integer) as active_days,
    cast(sum(order_days) as integer) as order_days,
    max(has_order) as has_order,
    sum(spend) as spend,
    sum(refunds) as refunds
from weekly
where week <= start_week
group by customer_key, start_week
-- The detectors read a run of customers at a time.
order by customer_key
