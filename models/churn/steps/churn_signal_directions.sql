{{ config(enabled=attrition.is_on('churn')) }}

{% set signal_count = attrition.signal_names() | length %}

-- Whether a rise in a signal is good or bad is learnt, not guessed from its name: compare its
-- recent level in weeks with an event and weeks without.
with customer_weeks as (
    select * from {{ ref('attrition', 'churn_customer_weeks') }}
    where week < 0
),

spells as (
    select * from {{ ref('attrition', 'churn_spells') }}
),

readings as (
    select
        cast(null as integer) as customer_key,
        cast(null as boolean) as has_event,
        cast(null as integer) as signal_number,
        cast(null as double) as reading
    where false
    {% for number in range(1, signal_count + 1) %}
        union all
        select
            customer_key,
            has_event,
            {{ number }} as signal_number,
            signal_{{ number }}_mean_4w as reading
        from customer_weeks
    {% endfor %}
),

contrasts as (
    select
        spells.segment,
        spells.is_inferred,
        readings.signal_number,
        avg(case when readings.has_event then readings.reading end)
        - avg(readings.reading) as difference,
        stddev_pop(readings.reading) as deviation,
        count(case when readings.has_event then 1 end) as events
    from readings
    inner join spells on readings.customer_key = spells.customer_key
    group by spells.segment, spells.is_inferred, readings.signal_number
    having min(readings.reading) < max(readings.reading)
)

select
    segment,
    signal_number,
    -- With no churned_at the event is a return, which is good.
    case when (difference > 0) != is_inferred then 1 else -1 end as direction
from contrasts
where events >= 10 and abs(difference) * sqrt(events) > 3 * deviation
