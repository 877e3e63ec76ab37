{{ config(enabled=attrition.is_on('audit')) }}

with graded as (
    select * from {{ ref('attrition', 'audit_graded') }}
),

months as (
    select
        created_month,
        count(*) as n,
        cast(sum(hit) as double) as hits,
        count(case when lifecycle_class = 'live' then hit end) as live_n,
        cast(sum(case when lifecycle_class = 'live' then hit end) as double) as live_hits,
        count(case when lifecycle_class = 'retired' then hit end) as retired_n
    from graded
    group by created_month
)

select
    created_month as month,
    n,
    live_n,
    hits / n as all_cohort_rate,
    live_hits / nullif(live_n, 0) as live_only_rate,
    live_hits / nullif(live_n, 0) - hits / n as gap,
    retired_n / n as retired_share
from months
order by created_month
