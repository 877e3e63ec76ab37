{{ config(enabled=attrition.is_on('churn')) }}

with tests as (
    select * from {{ ref('attrition', 'churn_effects') }}
    where kind = 'proportionality'
),

segments as (
    select * from {{ ref('attrition', 'churn_segments') }}
)

select
    tests.segment,
    tests.model,
    tests.covariate,
    {{ attrition.churn_basis('segments.is_inferred') }} as basis,
    {{ attrition.churn_event('segments.is_inferred') }} as event,
    tests.stratified_on,
    tests.statistic,
    tests.degrees_of_freedom,
    tests.p_value,
    tests.p_value < 0.05 as is_violated
from tests
inner join segments on tests.segment = segments.segment
order by tests.segment, tests.model, tests.covariate
