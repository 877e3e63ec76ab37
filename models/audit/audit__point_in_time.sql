{{ config(enabled=attrition.is_on('audit')) }}

with graded as (
    select * from {{ ref('attrition', 'audit_graded') }}
),

intervals as (
    select * from {{ ref('attrition', 'audit_intervals') }}
),

-- With no entry yet, a model that predicts is taken to be live. Going by its status today would
-- bring the survivors' bias back.
classed as (
    select
        graded.created_month,
        graded.hit,
        intervals.model_id is null as is_assumed,
        coalesce(intervals.lifecycle_class, 'live') = 'live' as was_live
    from graded
    left join intervals
        on
            graded.model_id = intervals.model_id
            and graded.created_at >= intervals.valid_from
            and coalesce(graded.created_at < intervals.valid_to, true)
),

months as (
    select
        created_month as month,
        count(*) as n,
        cast(sum(hit) as double) / count(*) as all_cohort_rate,
        count(case when was_live then 1 end) as live_then_n,
        count(case when is_assumed then 1 end) as assumed_live_n,
        cast(sum(case when was_live then hit else 0 end) as double) as live_then_hits
    from classed
    group by created_month
)

select
    *,
    live_then_hits / nullif(live_then_n, 0) as live_then_rate,
    {{ attrition.wilson_bound('lower', 'live_then_hits', 'live_then_n') }} as live_then_rate_lower,
    {{ attrition.wilson_bound('upper', 'live_then_hits', 'live_then_n') }} as live_then_rate_upper
from months
order by month
