{{ config(enabled=attrition.is_on('forecast'), materialized='view') }}

with cells as (
    select * from {{ ref('attrition', 'cohort_cells') }}
)
{% if attrition.is_on('cohorts') %}
    ,

    clock as (
        select * from {{ ref('attrition', 'customer_clock') }}
    ),

    calendar as (
        select * from {{ ref('attrition', 'calendar') }}
    ),

    customers as (
        select * from {{ ref('attrition', 'stg_customers') }}
    ),

    departures as (
        select
            customers.segment,
            customers.cohort_index,
            calendar.period_index,
            count(*) as leavers
        from customers
        inner join calendar on greatest(customers.churned_on, customers.started_on) = calendar.day
        where customers.churned_on is not null
        group by customers.segment, customers.cohort_index, calendar.period_index
    ),

    -- A survivor had not churned when the period began.
    survivors as (
        select
            cells.segment,
            cells.metric,
            cells.cohort_index,
            cells.age,
            cells.cohort_size - coalesce(sum(departures.leavers), 0) as survivors
        from cells
        inner join clock on clock.has_churned_at
        left join departures
            on
                cells.segment = departures.segment
                and cells.cohort_index = departures.cohort_index
                and cells.period_index > departures.period_index
        where cells.metric = 'active_customers'
        group by cells.segment, cells.metric, cells.cohort_index, cells.age, cells.cohort_size
    )
{% endif %}

select
    cells.segment,
    cells.metric,
    cells.cohort_index,
    cells.age,
    cells.value,
    cells.is_complete,
    cells.is_opening_cohort,
    cells.cohort_size,
    cast({{ 'survivors.survivors' if attrition.is_on('cohorts') else 'null' }} as bigint)
        as survivors
from cells
{% if attrition.is_on('cohorts') %}
    left join survivors
        on
            cells.segment = survivors.segment
            and cells.metric = survivors.metric
            and cells.cohort_index = survivors.cohort_index
            and cells.age = survivors.age
{% endif %}
