{{ config(enabled=attrition.is_on('forecast')) }}

{% set methods = ['forecast', 'last_three', 'last_year'] %}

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
        fit.summary.periods_seen,
        fit.summary.existing_cohorts,
        fit.summary.new_cohorts,
        fit.summary.without_customer,
        fit.summary.forecast,
        fit.summary.lower_bound,
        fit.summary.upper_bound,
        fit.summary.previous,
        fit.summary.last_forecast,
        fit.summary.last_lower,
        fit.summary.last_upper
    from fit
    where fit.kind = 'summary'
),

backtests as (
    select
        fit.segment,
        fit.backtest.metric,
        fit.backtest.origin_index,
        {% for method in methods %}
            cast(fit.backtest.{{ method }} - fit.backtest.actual as decimal(38, 12))
                as {{ method }}_error,
        {% endfor %}
        cast(fit.backtest.actual as decimal(38, 12)) as actual
    from fit
    where fit.kind = 'backtest'
),

by_origin as (
    select
        segment,
        metric,
        {% for method in methods %}
            sum({{ method }}_error) as {{ method }}_error,
            sum(abs({{ method }}_error)) as {{ method }}_miss,
            count({{ method }}_error) = count(*) as has_{{ method }},
        {% endfor %}
        sum(actual) as actual,
        sum(abs(actual)) as size,
        count(*) as periods,
        max(count(*)) over (partition by segment, metric) as most_periods
    from backtests
    group by segment, metric, origin_index
),

-- The error of the whole horizon's total is from the origins that have seen the most of it.
errors as (
    select
        segment,
        metric,
        {% for method in methods %}
            case
                when bool_and(has_{{ method }})
                    then
                        cast(sum({{ method }}_miss) as double)
                        / nullif(cast(sum(size) as double), 0)
            end as {{ method }}_wape,
            case
                when bool_and(has_{{ method }})
                    then
                        cast(sum(case
                            when periods = most_periods then abs({{ method }}_error)
                        end) as double)
                        / nullif(cast(sum(case
                            when periods = most_periods then abs(actual)
                        end) as double), 0)
            end as {{ method }}_sum_error,
        {% endfor %}
        count(*) as origins,
        cast(max(periods) as integer) as periods,
        cast(sum(forecast_error) as double) / nullif(cast(sum(size) as double), 0) as bias
    from by_origin
    group by segment, metric
),

shares as (
    {{ attrition.shares_without_customer() }}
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
    errors.forecast_wape as backtest_wape,
    errors.bias as backtest_bias,
    case when summaries.metric in ('revenue', 'total_revenue') then shares.share end
        as share_without_customer,
    case when summaries.metric = 'total_revenue' then summaries.without_customer end
        as without_customer,
    summaries.last_forecast as last_period_forecast,
    summaries.last_lower as last_period_lower,
    summaries.last_upper as last_period_upper,
    errors.last_three_wape,
    errors.last_year_wape,
    errors.periods as backtest_periods,
    errors.forecast_sum_error as backtest_sum_error,
    errors.last_three_sum_error,
    errors.last_year_sum_error,
    summaries.periods_seen >= settings.periods_per_year as has_seen_a_year
from summaries
cross join segments
cross join {{ ref('attrition', 'settings') }} as settings
left join shares on summaries.segment is not distinct from shares.segment
left join errors
    on summaries.segment is not distinct from errors.segment and summaries.metric = errors.metric
left join periods as first_periods on summaries.origin_index + 1 = first_periods.period_index
left join periods as last_periods
    on summaries.origin_index + summaries.periods = last_periods.period_index
-- Data with no segments has one, named `all`, which would repeat the row for all together.
where summaries.segment is distinct from 'all' or segments.segment_count > 1
order by is_all_segments desc, segment asc, summaries.metric asc
