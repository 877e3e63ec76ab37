{{ config(enabled=attrition.is_on('cohorts')) }}

select
    segment,
    cohort,
    age,
    period,
    {{ attrition.cohort_retention() }}
from {{ ref('attrition', 'subscriber_cohort_cells') }}
group by segment, cohort, age, period
order by segment, cohort, age
