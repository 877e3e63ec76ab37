{{ config(enabled=attrition.is_on('forecast')) }}

with scores as (
    select * from {{ ref('attrition', 'forecast_scores') }}
)

select
    segment,
    metric,
    method as window_name,
    window_size,
    horizon,
    origins,
    cells,
    excluded_cells,
    mape,
    wape,
    bias,
    total_wape
from scores
where comparison = 'window'
order by segment, metric, window_size nulls last, horizon
