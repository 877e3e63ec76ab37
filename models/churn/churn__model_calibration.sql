{{ config(enabled=attrition.is_on('churn')) }}

with deciles as (
    select * from {{ ref('attrition', 'churn_fit') }}
    where kind = 'calibration'
),

segments as (
    select * from {{ ref('attrition', 'churn_segments') }}
)

select
    deciles.segment,
    deciles.model,
    deciles.horizon_weeks,
    deciles.decile,
    {{ attrition.churn_basis('segments.is_inferred') }} as basis,
    deciles.customers,
    deciles.probability as predicted,
    deciles.observed,
    deciles.observed_lower,
    deciles.observed_upper,
    deciles.probability between deciles.observed_lower and deciles.observed_upper as is_inside
from deciles
inner join segments on deciles.segment = segments.segment
order by deciles.segment, deciles.model, deciles.horizon_weeks, deciles.decile
