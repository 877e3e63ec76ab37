{{ config(enabled=attrition.is_on('audit')) }}

with graded as (
    select * from {{ ref('attrition', 'audit_graded') }}
),

cohort_views as (
    select
        views.cohort_view,
        views.only_class
    from (
        values ('all_cohort', null), ('live_only', 'live'), ('retired_cohort', 'retired')
    ) as views (cohort_view, only_class)
),

-- One pass over the same rows gives all three views, so they cannot drift apart.
seen as (
    select
        cohort_views.cohort_view,
        case
            when cohort_views.only_class is null or cohort_views.only_class = graded.lifecycle_class
                then graded.hit
        end as hit
    from graded
    cross join cohort_views
)

select
    cohort_view,
    count(hit) as n,
    cast(coalesce(sum(hit), 0) as double) as hits,
    cast(sum(hit) as double) / nullif(count(hit), 0) as hit_rate,
    {{ attrition.wilson_bound('lower', 'sum(hit)', 'count(hit)') }} as hit_rate_lower,
    {{ attrition.wilson_bound('upper', 'sum(hit)', 'count(hit)') }} as hit_rate_upper
from seen
group by cohort_view
order by cohort_view
