{{ config(enabled=attrition.is_on('triangle')) }}

with cells as (
    select * from {{ ref('attrition', 'cohort_cells') }}
)

select
    segment,
    metric,
    cohort,
    cast(age as integer) as age,
    period,
    is_complete,
    value
from cells
order by segment, metric, cohort, age
