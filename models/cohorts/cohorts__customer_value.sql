{{ config(enabled=attrition.is_on('cohorts')) }}

with observed as (
    select * from {{ ref('attrition', 'cohorts__panel') }}
    where is_complete
),

forecasts as (
    select * from {{ ref('attrition', 'forecast__cohorts') }}
    where metric = 'revenue'
),

cells as (
    select
        segment,
        cohort,
        age,
        period,
        false as is_forecast,
        revenue
    from observed
    union all
    select
        segment,
        cohort,
        age,
        period,
        true as is_forecast,
        forecast as revenue
    from forecasts
),

running as (
    select
        cells.*,
        births.cohort_size,
        births.is_opening_cohort,
        cast(sum(cast(cells.revenue as decimal(38, 8))) over by_age as double)
            as cumulative_revenue
    from cells
    -- A cohort older than the data has no age 0, and no known total.
    inner join observed as births
        on cells.segment = births.segment and cells.cohort = births.cohort and births.age = 0
    window by_age as (partition by cells.segment, cells.cohort order by cells.age)
)

select
    *,
    cumulative_revenue / cohort_size as cumulative_revenue_per_customer
from running
order by segment, cohort, age
