{{ config(enabled=attrition.is_on('forecast')) }}

with fit as (
    select * from {{ ref('attrition', 'forecast_fit') }}
)

select
    fit.segment,
    fit.retention.counted,
    fit.retention.alpha,
    fit.retention.beta,
    fit.retention.log_likelihood
from fit
where fit.kind = 'retention'
order by fit.segment, fit.retention.counted
