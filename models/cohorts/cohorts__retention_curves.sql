{{ config(enabled=attrition.is_on('cohorts')) }}

with cells as (
    select * from {{ ref('attrition', 'cohorts__retention') }}
    where is_complete and not is_opening_cohort
),

ages as (
    select
        segment,
        age,
        count(*) as cohorts,
        cast(sum(cohort_size) as bigint) as customers,
        sum(active_on) as active_on,
        sum(active_on_or_after) as active_on_or_after,
        sum(active_within_year) as active_within_year,
        cast(sum(case when active_within_year is null then 0 else cohort_size end) as bigint)
            as customers_followed_a_year
    from cells
    group by segment, age
)

select
    segment,
    age,
    cohorts,
    customers,
    active_on / customers as retention_on,
    active_on_or_after / customers as retention_on_or_after,
    customers_followed_a_year,
    active_within_year / nullif(customers_followed_a_year, 0) as retention_within_year
from ages
order by segment, age
