{{ config(enabled=attrition.is_on('churn')) }}

{% set z = attrition.z_95() %}

with estimates as (
    select * from {{ ref('attrition', 'churn_effects') }}
    where kind = 'hazard_ratio'
),

segments as (
    select * from {{ ref('attrition', 'churn_segments') }}
),

-- 1 or -1 where the interval excludes a ratio of 1, else 0.
directions as (
    select
        segment,
        covariate,
        model,
        case when abs(coefficient) > {{ z }} * standard_error then sign(coefficient) else 0 end
            as direction
    from estimates
),

reversals as (
    select
        segment,
        covariate,
        min(direction) * max(direction) < 0 as is_reversal
    from directions
    where model in ('snapshot', 'time_varying')
    group by segment, covariate
    having count(*) = 2
)

select
    estimates.segment,
    estimates.model,
    estimates.covariate,
    {{ attrition.churn_basis('segments.is_inferred') }} as basis,
    {{ attrition.churn_event('segments.is_inferred') }} as event,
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
    estimates.events,
    estimates.stratified_on,
    reversals.is_reversal
from estimates
inner join segments on estimates.segment = segments.segment
left join reversals
    on
        estimates.segment = reversals.segment
        and estimates.covariate = reversals.covariate
        and estimates.model in ('snapshot', 'time_varying')
order by estimates.segment, estimates.model, estimates.covariate
