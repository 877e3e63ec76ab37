{{ config(
    enabled=attrition.is_on('audit'),
    tags=['finding'],
    severity='warn' if var('attrition_max_retirement_gap', none) is none else 'error',
) }}

-- No gap, overall or in one month, is above attrition_max_retirement_gap by more than noise.
select
    cast(null as date) as month,
    n,
    gap
from {{ ref('attrition', 'audit__summary') }}
where is_over_limit
union all
select
    month,
    n,
    gap
from {{ ref('attrition', 'audit__retirement_gap') }}
where is_over_limit
