{{ config(enabled=attrition.is_on('churn')) }}

{% set z = 1.959963984540054 %}

with estimates as (
    select * from {{ ref('attrition', 'churn_fit') }}
    where kind = 'hazard_ratio'
),

clock as (
    select * from {{ ref('attrition', 'customer_clock') }}
)

select
    estimates.segment,
    'time_varying' as model,
    estimates.covariate,
    {{ attrition.churn_basis('not clock.has_churned_at') }} as basis,
    case when clock.has_churned_at then 'churn' else 'next activity' end as event,
    estimates.unit,
    estimates.standard_deviation,
    exp(estimates.coefficient) as hazard_ratio,
    exp(estimates.coefficient - {{ z }} * estimates.standard_error) as lower,
    -- An interval too wide for a double is unbounded.
    case
        when estimates.coefficient + {{ z }} * estimates.standard_error < 700
            then exp(estimates.coefficient + {{ z }} * estimates.standard_error)
    end as upper,
    estimates.coefficient,
    estimates.standard_error,
    estimates.p_value,
    estimates.customers,
    estimates.events
from estimates
cross join clock
