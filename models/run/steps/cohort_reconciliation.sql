{{ config(enabled=attrition.is_on('triangle'), materialized='view') }}

with cells as (
    select * from {{ ref('attrition', 'screened_cohorts') }}
)

select
    'cohorts' as input,
    case when outcome = 'used' then 'used' else 'set_aside' end as status,
    outcome as reason,
    count(*) as row_count,
    cast(null as double) as revenue
from cells
group by outcome
