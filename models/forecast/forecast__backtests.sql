{{ config(enabled=attrition.is_on('forecast')) }}

with fit as (
    select * from {{ ref('attrition', 'forecast_fit') }}
),

periods as (
    select * from {{ ref('attrition', 'periods') }}
),

backtests as (
    select
        fit.segment,
        fit.backtest.metric,
        fit.backtest.origin_index,
        fit.backtest.horizon,
        fit.backtest.forecast,
        fit.backtest.lower_bound,
        fit.backtest.upper_bound,
        fit.backtest.actual,
        fit.backtest.last_three,
        fit.backtest.last_year
    from fit
    where fit.kind = 'backtest' and fit.segment is not null
)

select
    backtests.segment,
    backtests.metric,
    origins.period as origin,
    targets.period,
    backtests.horizon,
    backtests.forecast,
    backtests.lower_bound as lower,  -- noqa: RF04
    backtests.upper_bound as upper,  -- noqa: RF04
    backtests.actual,
    backtests.last_three,
    backtests.last_year
from backtests
left join periods as origins on backtests.origin_index = origins.period_index
left join periods as targets on backtests.origin_index + backtests.horizon = targets.period_index
order by backtests.segment, backtests.metric, origin, backtests.horizon
