{{ config(enabled=attrition.is_on('forecast')) }}

with clock as (
    select * from {{ ref('attrition', 'customer_clock') }}
),

periods as (
    select * from {{ ref('attrition', 'periods') }}
),

latest as (
    select periods.*
    from periods
    inner join clock on periods.period_index = clock.last_complete_period_index
),

-- The period just ended as it turned out, and then the forecast as it stands.
amounts as (
    select
        cells.segment,
        cells.metric,
        cells.period,
        case when cells.cohort = latest.period then 'latest_cohort' else 'existing' end as source,
        cells.value as amount
    from {{ ref('attrition', 'cohort_cells') }} as cells
    inner join latest on cells.period = latest.period
    union all
    select
        forecasts.segment,
        forecasts.metric,
        forecasts.period,
        case when forecasts.cohort = latest.period then 'latest_cohort' else 'existing' end
            as source,
        forecasts.forecast as amount
    from {{ ref('attrition', 'forecast__cohorts') }} as forecasts
    cross join latest
),

parts as (
    select
        segment,
        metric,
        {% for source in ['existing', 'latest_cohort'] %}
            {{ attrition.exact_sum("case when source = '" ~ source ~ "' then amount end") }}
                as {{ source }},
        {% endfor %}
        period
    from amounts
    group by segment, metric, period
),

unattributed as (
    select
        segment,
        period_index,
        revenue
    from {{ ref('attrition', 'forecast_other_revenue') }}
    where kind = 'no_customer'
),

compared as (
    select
        earlier.segment,
        earlier.metric,
        periods.period,
        earlier.period_index - latest.period_index as horizon,
        earlier.forecast as previous_forecast,
        totals.forecast,
        coalesce(parts.existing, 0) + coalesce(parts.latest_cohort, 0)
        + coalesce(unattributed.revenue, 0) as outcome,
        coalesce(parts.existing, 0) - earlier.existing_cohorts as from_existing,
        coalesce(parts.latest_cohort, 0) + coalesce(totals.new_cohorts, 0) - earlier.new_cohorts
            as from_acquisition,
        coalesce(parts.latest_cohort, 0) - earlier.next_cohort as from_latest_cohort,
        coalesce(totals.without_customer, unattributed.revenue, 0)
        - coalesce(earlier.without_customer, 0) as from_no_customer
    from {{ ref('attrition', 'forecast_previous') }} as earlier
    cross join latest
    inner join periods on earlier.period_index = periods.period_index
    left join {{ ref('attrition', 'forecast__totals') }} as totals
        on
            earlier.segment = totals.segment
            and earlier.metric = totals.metric
            and periods.period = totals.period
    left join parts
        on
            earlier.segment = parts.segment
            and {{ attrition.cohort_metric('earlier.metric') }} = parts.metric
            and periods.period = parts.period
    left join unattributed
        on
            earlier.segment = unattributed.segment
            and earlier.metric = 'total_revenue'
            and earlier.period_index = unattributed.period_index
            and latest.period_index = unattributed.period_index
)

select
    segment,
    metric,
    period,
    horizon,
    previous_forecast,
    forecast,
    case when horizon = 0 then outcome end as actual,
    coalesce(forecast, outcome) - previous_forecast as change,
    from_existing,
    from_acquisition,
    from_latest_cohort,
    from_no_customer
from compared
where horizon = 0 or forecast is not null
order by segment, metric, horizon
