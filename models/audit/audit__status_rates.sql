{{ config(enabled=attrition.is_on('audit')) }}

with graded as (
    select * from {{ ref('attrition', 'audit_graded') }}
),

models as (
    select * from {{ ref('attrition', 'audit_models') }}
),

members as (
    select
        lifecycle_status,
        lifecycle_class,
        model_id,
        null as hit
    from models
    union all
    select
        lifecycle_status,
        lifecycle_class,
        null as model_id,
        hit
    from graded
),

statuses as (
    select
        lifecycle_status,
        min(lifecycle_class) as lifecycle_class,
        count(model_id) as model_count,
        count(hit) as n,
        cast(coalesce(sum(hit), 0) as double) as hits
    from members
    group by lifecycle_status
),

pool as (
    select
        count(*) as n,
        cast(sum(case when lifecycle_class = 'live' then hit end) as double)
        / nullif(count(case when lifecycle_class = 'live' then hit end), 0) as live_rate
    from graded
)

select
    statuses.lifecycle_status,
    statuses.lifecycle_class,
    statuses.model_count as models,
    statuses.n,
    statuses.hits,
    statuses.hits / nullif(statuses.n, 0) as hit_rate,
    statuses.n / nullif(pool.n, 0)
    * (pool.live_rate - statuses.hits / greatest(statuses.n, 1)) as gap_contribution,
    {{ attrition.wilson_bound('lower', 'statuses.hits', 'statuses.n') }} as hit_rate_lower,
    {{ attrition.wilson_bound('upper', 'statuses.hits', 'statuses.n') }} as hit_rate_upper
from statuses
cross join pool
order by statuses.lifecycle_status
