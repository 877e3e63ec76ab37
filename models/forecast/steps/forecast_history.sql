{{ config(enabled=attrition.is_on('forecast'), materialized='view') }}

with panel as (
    select * from {{ ref('attrition', 'cohorts__panel') }}
),

periods as (
    select * from {{ ref('attrition', 'periods') }}
)

select
    panel.segment,
    panel.age,
    panel.is_complete,
    panel.is_opening_cohort,
    panel.cohort_size,
    panel.active_customers,
    panel.paying_customers,
    panel.orders,
    panel.revenue,
    periods.period_index - panel.age as cohort_index
from panel
inner join periods on panel.period = periods.period
