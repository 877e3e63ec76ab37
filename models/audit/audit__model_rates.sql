{{ config(enabled=attrition.is_on('audit')) }}

with records as (
    select * from {{ ref('attrition', 'audit_records') }}
),

pool as (
    select * from {{ ref('attrition', 'audit_pool') }}
),

rates as (
    select
        records.*,
        pool.hit_rate as pool_rate,
        pool.flips_each,
        cast(records.hits as double) / nullif(records.n, 0) as hit_rate,
        -- The pool cannot lend a model more evidence than the other models hold.
        least(pool.prior_predictions, pool.n - records.n) as lent_n,
        {{ attrition.z_95() }}
        * sqrt(pool.hit_rate * (1 - pool.hit_rate) / nullif(records.n * pool.flips_each, 0))
            as chance_margin
    from records
    left join pool on records.n > 0
),

shrunk as (
    select
        *,
        (cast(hits as double) + lent_n * pool_rate) / (n + lent_n) as shrunk_rate,
        flips_each * (n + lent_n) as flips
    from rates
)

select
    model_id,
    lifecycle_status,
    lifecycle_class,
    n,
    cast(hits as double) as hits,
    hit_rate,
    {{ attrition.wilson_bound('lower', 'hits', 'n') }} as hit_rate_lower,
    {{ attrition.wilson_bound('upper', 'hits', 'n') }} as hit_rate_upper,
    cast(case when n > 0 then rank() over (order by hit_rate desc nulls last) end as bigint)
        as raw_rank,
    shrunk_rate,
    {{ attrition.wilson_bound('lower', 'shrunk_rate * flips', 'flips') }} as shrunk_rate_lower,
    {{ attrition.wilson_bound('upper', 'shrunk_rate * flips', 'flips') }} as shrunk_rate_upper,
    cast(case when n > 0 then rank() over (order by shrunk_rate desc nulls last) end as bigint)
        as shrunk_rank,
    case when n > 0 then greatest(pool_rate - chance_margin, 0) end as chance_lower,
    case when n > 0 then least(pool_rate + chance_margin, 1) end as chance_upper,
    first_retired_at,
    first_retirement_reason,
    reactivations
from shrunk
order by shrunk_rank nulls last, model_id
