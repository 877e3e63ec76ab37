{{ config(enabled=attrition.is_on('forecast')) }}

with fit as (
    select * from {{ ref('attrition', 'forecast_fit') }}
)

select
    fit.segment,
    fit.member.metric,
    fit.member.candidate,
    fit.member.weight
from fit
where fit.kind = 'member'
order by fit.segment, fit.member.metric, fit.member.candidate
