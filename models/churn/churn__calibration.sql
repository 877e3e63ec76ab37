{{ config(enabled=attrition.is_on('churn')) }}

with backtest as (
    select * from {{ ref('attrition', 'churn_fit') }}
    where kind = 'backtest'
),

clock as (
    select * from {{ ref('attrition', 'customer_clock') }}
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
),

-- Wilson's 95% interval.
intervals as (
    select
        *,
        (lost + 1.9208) / (customers + 3.8416) as centre,
        1.96 * sqrt(cast(lost as double) * (customers - lost) / customers + 0.9604)
        / (customers + 3.8416) as margin
    from deciles
)

select
    intervals.segment,
    intervals.decile,
    {{ attrition.churn_basis('not clock.has_churned_at') }} as basis,
    {{ attrition.churn_week_start(-attrition.churn_horizon(), 'clock.as_of') }} as scored_on,
    intervals.customers,
    intervals.lost,
    intervals.predicted,
    cast(intervals.lost as double) / intervals.customers as observed,
    greatest(intervals.centre - intervals.margin, 0) as observed_lower,
    least(intervals.centre + intervals.margin, 1) as observed_upper,
    intervals.model
from intervals
cross join clock
