{{ config(enabled=attrition.is_on('forecast')) }}

with fit as (
    select * from {{ ref('attrition', 'forecast_fit') }}
)

select
    fit.segment,
    fit.choice.metric,
    fit.choice.specification,
    fit.choice.origins,
    fit.choice.loss,
    fit.choice.floor_loss,
    fit.choice.guarded_ratios
from fit
where fit.kind = 'choice'
order by fit.segment, fit.choice.metric
