{{ config(enabled=attrition.is_on('churn')) }}

with tests as (
    select * from {{ ref('attrition', 'churn_effects') }}
    where kind = 'proportionality'
),

clock as (
    select * from {{ ref('attrition', 'customer_clock') }}
)

select
    tests.segment,
    tests.model,
    tests.covariate,
    {{ attrition.churn_basis('not clock.has_churned_at') }} as basis,
    {{ attrition.churn_event('not clock.has_churned_at') }} as event,
    tests.stratified_on,
    tests.statistic,
    tests.degrees_of_freedom,
    tests.p_value,
    tests.p_value < 0.05 as is_violated
from tests
cross join clock
