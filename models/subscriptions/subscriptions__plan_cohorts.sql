{{ config(enabled=attrition.is_on('cohorts')) }}

select
    segment,
    plan,
    cohort,
    age,
    period,
    {{ attrition.cohort_retention() }}
from {{ ref('attrition', 'subscriber_cohort_cells') }}
group by segment, plan, cohort, age, period
order by segment, plan, cohort, age
