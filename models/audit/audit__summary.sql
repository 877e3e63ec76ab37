{{ config(enabled=attrition.is_on('audit')) }}

with settings as (
    select * from {{ ref('attrition', 'settings') }}
),

clock as (
    select * from {{ ref('attrition', 'audit_clock') }}
),

graded as (
    select * from {{ ref('attrition', 'audit_graded') }}
),

records as (
    select * from {{ ref('attrition', 'audit_records') }}
),

pool as (
    select * from {{ ref('attrition', 'audit_pool') }}
),

lineage as (
    select * from {{ ref('attrition', 'audit__lineage') }}
),

totals as (
    select
        count(*) as n,
        cast(sum(hit) as double) as hits,
        count(case when lifecycle_class = 'live' then hit end) as live_n,
        cast(sum(case when lifecycle_class = 'live' then hit end) as double) as live_hits,
        count(case when lifecycle_status = 'hard_deleted' then hit end) as orphan_predictions
    from graded
),

sample_sizes as (
    select
        count(*) as models,
        count(nullif(records.n, 0)) as graded_models,
        count(case when records.n >= settings.min_predictions then 1 end) as measured_models,
        median(nullif(records.n, 0)) as median_n
    from records
    cross join settings
),

heirs as (
    select
        count(case when depth = 1 then 1 end) as children_of_eliminated,
        count(case when lifecycle_class = 'live' then 1 end) as live_descendants_of_eliminated
    from lineage
)

select
    clock.as_of,
    totals.n,
    pool.hit_rate as all_cohort_rate,
    totals.live_hits / nullif(totals.live_n, 0) as live_only_rate,
    {{ attrition.gap_columns('totals') }},
    totals.orphan_predictions,
    sample_sizes.*,
    pool.prior_predictions,
    heirs.*
from pool
cross join totals
cross join sample_sizes
cross join heirs
cross join clock
cross join settings
