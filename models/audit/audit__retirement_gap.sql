{{ config(enabled=attrition.is_on('audit')) }}

with settings as (
    select * from {{ ref('attrition', 'settings') }}
),

graded as (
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
    months.created_month as month,
    months.n,
    months.live_n,
    months.hits / months.n as all_cohort_rate,
    {{ attrition.wilson_bound('lower', 'months.hits', 'months.n') }} as all_cohort_rate_lower,
    {{ attrition.wilson_bound('upper', 'months.hits', 'months.n') }} as all_cohort_rate_upper,
    months.live_hits / nullif(months.live_n, 0) as live_only_rate,
    {{ attrition.wilson_bound('lower', 'months.live_hits', 'months.live_n') }}
        as live_only_rate_lower,
    {{ attrition.wilson_bound('upper', 'months.live_hits', 'months.live_n') }}
        as live_only_rate_upper,
    {{ attrition.gap_columns('months') }},
    months.retired_n / months.n as retired_share
from months
cross join settings
order by months.created_month
