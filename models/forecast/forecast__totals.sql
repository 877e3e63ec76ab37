{{ config(enabled=attrition.is_on('forecast')) }}

with fit as (
    select * from {{ ref('attrition', 'forecast_fit') }}
),

periods as (
    select * from {{ ref('attrition', 'periods') }}
),

totals as (
    select
        fit.segment,
        fit.total.metric,
        fit.total.origin_index,
        fit.total.horizon,
        fit.total.existing_cohorts,
        fit.total.new_cohorts,
        fit.total.forecast,
        fit.total.lower_bound,
        fit.total.upper_bound
    from fit
    where fit.kind = 'total'
)

select
    totals.segment,
    totals.metric,
    periods.period,
    totals.horizon,
    totals.existing_cohorts,
    totals.new_cohorts,
    totals.forecast,
    totals.lower_bound as lower,  -- noqa: RF04
    totals.upper_bound as upper,  -- noqa: RF04
    case
        when totals.metric = 'revenue' then {{ attrition.share_of_revenue_without_customer() }}
    end as share_without_customer
from totals
left join periods on totals.origin_index + totals.horizon = periods.period_index
order by totals.segment, totals.metric, totals.horizon
