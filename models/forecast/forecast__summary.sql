{{ config(enabled=attrition.is_on('forecast')) }}

with fit as (
    select * from {{ ref('attrition', 'forecast_fit') }}
),

periods as (
    select * from {{ ref('attrition', 'periods') }}
),

summaries as (
    select
        fit.segment,
        fit.summary.metric,
        fit.summary.origin_index,
        fit.summary.periods,
        fit.summary.existing_cohorts,
        fit.summary.new_cohorts,
        fit.summary.forecast,
        fit.summary.lower_bound,
        fit.summary.upper_bound,
        fit.summary.previous
    from fit
    where fit.kind = 'summary'
),

backtests as (
    select
        fit.segment,
        fit.backtest.metric,
        fit.backtest.origin_index,
        cast(fit.backtest.forecast - fit.backtest.actual as decimal(38, 12)) as error,
        cast(abs(fit.backtest.actual) as decimal(38, 12)) as actual
    from fit
    where fit.kind = 'backtest'
),

errors as (
    select
        segment,
        metric,
        count(distinct origin_index) as origins,
        cast(sum(abs(error)) as double) / nullif(cast(sum(actual) as double), 0) as wape,
        cast(sum(error) as double) / nullif(cast(sum(actual) as double), 0) as bias
    from backtests
    group by segment, metric
),

segments as (
    select count(distinct segment) as segment_count from summaries
)

select
    coalesce(summaries.segment, 'all') as segment,
    summaries.segment is null as is_all_segments,
    summaries.metric,
    first_periods.period as first_period,
    last_periods.period as last_period,
    summaries.periods,
    summaries.existing_cohorts,
    summaries.new_cohorts,
    summaries.forecast,
    summaries.lower_bound as lower,  -- noqa: RF04
    summaries.upper_bound as upper,  -- noqa: RF04
    case
        when summaries.metric in ('conversion_rate', 'revenue_per_payer') then summaries.forecast
        else summaries.forecast / summaries.periods
    end as forecast_per_period,
    summaries.previous,
    coalesce(errors.origins, 0) as backtest_origins,
    errors.wape as backtest_wape,
    errors.bias as backtest_bias,
    case
        when summaries.metric = 'revenue' then {{ attrition.share_of_revenue_without_customer() }}
    end as share_without_customer
from summaries
cross join segments
left join errors
    on summaries.segment is not distinct from errors.segment and summaries.metric = errors.metric
left join periods as first_periods on summaries.origin_index + 1 = first_periods.period_index
left join periods as last_periods
    on summaries.origin_index + summaries.periods = last_periods.period_index
-- Data with no segments has one, named `all`, which would repeat the row for all together.
where summaries.segment is distinct from 'all' or segments.segment_count > 1
order by is_all_segments desc, segment asc, summaries.metric asc
