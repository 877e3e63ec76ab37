{{ config(enabled=attrition.is_on('churn')) }}

with backtest as (
    select
        segment,
        model,
        probability,
        was_lost
    from {{ ref('attrition', 'churn_fit') }}
    where kind = 'backtest'
    union all
    select
        states.segment,
        'purchases' as model,
        fit.silence_probability as probability,
        histories.active_weeks_ahead = 0 as was_lost
    from {{ ref('attrition', 'customer_fit') }} as fit
    inner join {{ ref('attrition', 'customer_histories') }} as histories
        on fit.customer_key = histories.customer_key and fit.week = histories.week
    inner join {{ ref('attrition', 'customer_states') }} as states
        on fit.customer_key = states.customer_key and fit.week = states.origin
    where fit.week < 0 and fit.silence_probability is not null and states.state != 'lapsed'
    {% if attrition.is_on('cohorts') %}
        union all
        select
            segment,
            'renewals' as model,
            probability,
            was_lost
        from {{ ref('attrition', 'subscription_fit') }}
        where kind = 'backtest'
    {% endif %}
),

clock as (
    select * from {{ ref('attrition', 'customer_clock') }}
),

segments as (
    select * from {{ ref('attrition', 'churn_segments') }}
),

-- Equal scores share a decile: splitting them would sort customers by id, not by risk.
ranked as (
    select
        segment,
        model,
        probability,
        was_lost,
        cast(floor(
            10.0 * (rank() over (partition by segment order by probability) - 1)
            / count(*) over (partition by segment)
        ) + 1 as integer) as decile
    from backtest
),

deciles as (
    select
        segment,
        model,
        decile,
        count(*) as customers,
        count(case when was_lost then 1 end) as lost,
        cast(sum(cast(probability as decimal(18, 15))) as double) / count(*) as predicted
    from ranked
    group by segment, model, decile
)

select
    deciles.segment,
    deciles.decile,
    {{ attrition.churn_basis('segments.is_inferred') }} as basis,
    {{ attrition.churn_week_start(-attrition.churn_horizon(), 'clock.as_of') }} as scored_on,
    deciles.customers,
    deciles.lost,
    deciles.predicted,
    cast(deciles.lost as double) / deciles.customers as observed,
    {{ attrition.wilson_bound('lower', 'deciles.lost', 'deciles.customers') }} as observed_lower,
    {{ attrition.wilson_bound('upper', 'deciles.lost', 'deciles.customers') }} as observed_upper,
    deciles.model
from deciles
cross join clock
inner join segments on deciles.segment = segments.segment
order by deciles.segment, deciles.decile
