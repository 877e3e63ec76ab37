{{ config(enabled=attrition.is_on('forecast')) }}

with scores as (
    select * from {{ ref('attrition', 'forecast_scores') }}
)

select
    segment,
    metric,
    method as strategy,
    method = 'oracle' as uses_hindsight,
    method in ('combined', 'pinned', 'contracts') as is_published,
    origins,
    cells,
    excluded_cells,
    mape,
    wape,
    bias,
    total_wape,
    margin,
    is_margin_resolved,
    total_margin,
    is_total_margin_resolved
from scores
where comparison = 'strategy'
order by segment, metric, strategy
