{{ config(enabled=attrition.is_on('churn')) }}

with deciles as (
    select * from {{ ref('attrition', 'churn_fit') }}
    where kind = 'calibration'
),

clock as (
    select * from {{ ref('attrition', 'customer_clock') }}
)

select
    deciles.segment,
    deciles.model,
    deciles.horizon_weeks,
    deciles.decile,
    {{ attrition.churn_basis('not clock.has_churned_at') }} as basis,
    deciles.customers,
    deciles.probability as predicted,
    deciles.observed,
    deciles.observed_lower,
    deciles.observed_upper,
    deciles.probability between deciles.observed_lower and deciles.observed_upper as is_inside
from deciles
cross join clock
