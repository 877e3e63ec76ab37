{{ config(enabled=attrition.is_on('forecast'), materialized='view') }}

with fit as (
    select * from {{ ref('attrition', 'forecast_fit') }}
)

select
    'forecast' as part,
    fit.segment,
    fit.note.reason,
    fit.note.needed
from fit
where fit.kind = 'note'
