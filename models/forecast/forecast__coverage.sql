{{ config(enabled=attrition.is_on('forecast')) }}

with fit as (
    select * from {{ ref('attrition', 'forecast_fit') }}
),

by_origin as (
    select
        fit.segment,
        fit.coverage.metric,
        fit.coverage.scope,
        fit.coverage.intervals,
        fit.coverage.below,
        fit.coverage.above
    from fit
    where fit.kind = 'coverage'
)

select
    segment,
    metric,
    scope,
    count(*) as origins,
    cast(sum(intervals) as bigint) as intervals,
    1 - sum(below + above) / sum(intervals) as coverage,
    sum(below) / sum(intervals) as share_below,
    sum(above) / sum(intervals) as share_above
from by_origin
group by segment, metric, scope
order by segment, metric, scope
