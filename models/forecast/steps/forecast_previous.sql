{{ config(enabled=attrition.is_on('forecast'), materialized='view') }}

-- The forecast as it stood one period ago. `next_cohort` is the part of `new_cohorts` that was
-- expected of those who joined in the period just ended.
with fit as (
    select * from {{ ref('attrition', 'forecast_fit') }}
)

select
    fit.segment,
    fit.previous.metric,
    fit.previous.existing_cohorts,
    fit.previous.new_cohorts,
    fit.previous.next_cohort,
    fit.previous.without_customer,
    fit.previous.forecast,
    fit.previous.origin_index + fit.previous.horizon as period_index
from fit
where fit.kind = 'previous'
