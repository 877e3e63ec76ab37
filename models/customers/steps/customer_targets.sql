{{ config(enabled=attrition.is_on('churn')) }}

{% set days_in_quarter = 7 * attrition.churn_horizon() %}
{# An 80% interval is this many standard errors wide. #}
{% set interval_width = 2.56 %}

-- From the fit and not its marts, so that the customers' fit starts while those are being built.
with
{% if attrition.is_on('forecast') %}
    fit as (
        select * from {{ ref('attrition', 'forecast_fit') }}
    ),

    fitted as (
        select
            fit.segment,
            fit.total.metric,
            fit.total.existing_cohorts,
            fit.total.forecast,
            fit.total.upper_bound - fit.total.lower_bound as width,
            fit.total.origin_index + fit.total.horizon as period_index
        from fit
        where fit.kind = 'total'
    ),
{% endif %}

forecasts as (
    {% if attrition.is_on('forecast') %}
        select
            totals.segment,
            totals.metric,
            totals.existing_cohorts,
            company.width / {{ interval_width }} as company_error,
            company.forecast as company_forecast,
            {{ attrition.days_between('clock.as_of', 'periods.period') }} as first_day,
            {{ attrition.days_between('clock.as_of', 'periods.period_end') }} as last_day
        from fitted as totals
        inner join {{ ref('attrition', 'periods') }} as periods
            on totals.period_index = periods.period_index
        left join fitted as company
            on
                company.segment is null
                and totals.metric = company.metric
                and totals.period_index = company.period_index
        cross join {{ ref('attrition', 'customer_clock') }} as clock
        where totals.segment is not null
    {% else %}
        select
            cast(null as string) as segment,
            cast(null as string) as metric,
            cast(null as double) as existing_cohorts,
            cast(null as double) as company_error,
            cast(null as double) as company_forecast,
            0 as first_day,
            0 as last_day
    {% endif %}
),

quarters as (
    select {{ attrition.integer_range(1, 4) }} as quarter_ahead
),

-- A period's forecast is spread evenly over its days.
overlaps_in_days as (
    select
        forecasts.*,
        quarters.quarter_ahead,
        forecasts.last_day - forecasts.first_day + 1 as period_days,
        least(forecasts.last_day, {{ days_in_quarter }} * quarters.quarter_ahead)
        - greatest(forecasts.first_day - 1, {{ days_in_quarter }} * (quarters.quarter_ahead - 1))
            as shared_days
    from forecasts
    cross join quarters
    where forecasts.metric in ('revenue', 'active_customers')
),

totals as (
    select
        segment,
        metric,
        quarter_ahead,
        cast(sum(shared_days) as double) / {{ days_in_quarter }} as covered_share,
        cast(sum(cast(existing_cohorts * shared_days / period_days as decimal(38, 9))) as double)
            as forecast,
        {{ attrition.ordered_aggregate('sum', 'company_error', 'first_day') }}
        / nullif({{ attrition.ordered_aggregate('sum', 'company_forecast', 'first_day') }}, 0)
            as relative_error
    from overlaps_in_days
    where shared_days > 0 and existing_cohorts is not null
    group by segment, metric, quarter_ahead
),

sizes as (
    select
        segment,
        count(*) as customers
    from {{ ref('attrition', 'customer_histories') }}
    where week = 0 and is_in_forecast
    group by segment
)

select
    totals.*,
    sizes.customers
from totals
inner join sizes on totals.segment = sizes.segment
