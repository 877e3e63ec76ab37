{{ config(enabled=attrition.is_on('cohorts')) }}

{% set opening_excess = 1.5 %}
{% set smallest_opening_cohort = 10 %}
{% set comparison_periods = 3 %}

with customers as (
    select * from {{ ref('attrition', 'stg_customers') }}
),

periods as (
    select * from {{ ref('attrition', 'periods') }}
),

calendar as (
    select * from {{ ref('attrition', 'calendar') }}
),

sizes as (
    select
        segment,
        cohort,
        cohort_index,
        count(*) as cohort_size,
        count(case when not has_sign_up then 1 end) as dated_by_activity
    from customers
    group by segment, cohort, cohort_index
),

first_day as (
    select min(first_active_on) as day from customers
),

-- Arrivals a day, since the data may begin late in its first period.
first_period as (
    select
        periods.period_index,
        count(*) as days_seen
    from periods
    inner join first_day on first_day.day between periods.period and periods.period_end
    inner join calendar on calendar.day between first_day.day and periods.period_end
    group by periods.period_index
),

following_periods as (
    select periods.*
    from periods
    inner join first_period
        on periods.period_index - first_period.period_index between 1 and {{ comparison_periods }}
    where periods.is_complete
),

following_days as (
    select nullif(count(*), 0) as days_seen
    from calendar
    inner join following_periods on calendar.period_index = following_periods.period_index
),

following_arrivals as (
    select
        sizes.segment,
        sum(sizes.cohort_size) as arrivals
    from sizes
    inner join following_periods on sizes.cohort_index = following_periods.period_index
    group by sizes.segment
)

select
    sizes.segment,
    sizes.cohort,
    sizes.cohort_index,
    sizes.cohort_size,
    coalesce(
        sizes.cohort_index = first_period.period_index
        and sizes.dated_by_activity >= {{ smallest_opening_cohort }}
        and sizes.dated_by_activity / first_period.days_seen
        > {{ opening_excess }} * coalesce(following_arrivals.arrivals, 0)
        / following_days.days_seen,
        false
    ) as is_opening_cohort
from sizes
cross join following_days
left join first_period on true
left join following_arrivals on sizes.segment = following_arrivals.segment
