{{ config(enabled=attrition.is_on('forecast')) }}

with fit as (
    select * from {{ ref('attrition', 'forecast_fit') }}
),

periods as (
    select * from {{ ref('attrition', 'periods') }}
),

forecasts as (
    select
        fit.segment,
        fit.cohort_forecast.metric,
        fit.cohort_forecast.cohort_index,
        fit.cohort_forecast.age,
        fit.cohort_forecast.horizon,
        fit.cohort_forecast.forecast,
        fit.cohort_forecast.lower_bound,
        fit.cohort_forecast.upper_bound
    from fit
    where fit.kind = 'cohort_forecast'
)

select
    forecasts.segment,
    forecasts.metric,
    births.period as cohort,
    forecasts.age,
    targets.period,
    forecasts.horizon,
    forecasts.forecast,
    forecasts.lower_bound as lower,  -- noqa: RF04
    forecasts.upper_bound as upper  -- noqa: RF04
from forecasts
left join periods as births on forecasts.cohort_index = births.period_index
left join periods as targets on forecasts.cohort_index + forecasts.age = targets.period_index
order by forecasts.segment, forecasts.metric, cohort, forecasts.horizon
