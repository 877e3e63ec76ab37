{{ config(enabled=attrition.is_on('forecast')) }}

with fit as (
    select * from {{ ref('attrition', 'forecast_fit') }}
)

select
    fit.segment,
    fit.winner.metric,
    fit.winner.specification,
    fit.winner.family,
    fit.winner.basis,
    fit.winner.estimator,
    fit.winner.window_size,
    fit.winner.origins,
    fit.winner.wape,
    fit.winner.floor_wape,
    fit.winner.handover_age
from fit
where fit.kind = 'winner'
order by fit.segment, fit.winner.metric
