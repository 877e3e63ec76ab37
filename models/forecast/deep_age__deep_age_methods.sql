{{ config(enabled=attrition.is_on('forecast')) }}

with scores as (
    select * from {{ ref('attrition', 'forecast_scores') }}
)

select
    segment,
    metric,
    method,
    switch_age,
    origins,
    cells,
    excluded_cells,
    mape,
    wape,
    bias,
    total_wape,
    margin,
    is_margin_resolved
from scores
where comparison = 'handover'
order by segment, metric, method, switch_age
