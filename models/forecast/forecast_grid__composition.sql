{{ config(enabled=attrition.is_on('forecast')) }}

with scores as (
    select * from {{ ref('attrition', 'forecast_scores') }}
)

select
    segment,
    metric,
    method as strategy,
    route,
    origins,
    cells,
    excluded_cells,
    mape,
    wape,
    bias,
    margin,
    is_margin_resolved
from scores
where comparison = 'route'
order by segment, metric, strategy, route
