{{ config(enabled=attrition.is_on('cohorts')) }}

with clock as (
    select * from {{ ref('attrition', 'customer_clock') }}
),

periods as (
    select * from {{ ref('attrition', 'periods') }}
),

sizes as (
    select * from {{ ref('attrition', 'cohort_sizes') }}
),

customers as (
    select * from {{ ref('attrition', 'stg_customers') }}
),

activity as (
    select * from {{ ref('attrition', 'stg_activity') }}
),

observed_periods as (
    select periods.*
    from periods
    inner join clock
        on periods.period_end >= clock.first_activity_on and periods.period <= clock.as_of
),

cell_totals as (
    select
        customers.segment,
        customers.cohort_index,
        activity.period_index,
        count(distinct case when not activity.is_refund then activity.customer_id end)
            as active_customers,
        count(distinct case when activity.revenue > 0 then activity.customer_id end)
            as paying_customers,
        count(distinct case when activity.revenue > 0 then activity.order_id end)
        + count(case when activity.revenue > 0 and activity.order_id is null then 1 end) as orders,
        sum(activity.revenue) as revenue
    from activity
    inner join customers
        on activity.segment = customers.segment and activity.customer_id = customers.customer_id
    group by customers.segment, customers.cohort_index, activity.period_index
),

cells as (
    select
        sizes.segment,
        sizes.cohort,
        observed_periods.period_index - sizes.cohort_index as age,
        observed_periods.period,
        observed_periods.is_complete,
        sizes.cohort_size,
        sizes.is_opening_cohort,
        coalesce(cell_totals.active_customers, 0) as active_customers,
        coalesce(cell_totals.paying_customers, 0) as paying_customers,
        coalesce(cell_totals.orders, 0) as orders,
        cast(coalesce(cell_totals.revenue, 0) as double) as revenue
    from sizes
    inner join observed_periods on sizes.cohort_index <= observed_periods.period_index
    left join cell_totals
        on
            sizes.segment = cell_totals.segment
            and sizes.cohort_index = cell_totals.cohort_index
            and observed_periods.period_index = cell_totals.period_index
)

select
    *,
    paying_customers / nullif(active_customers, 0) as conversion_rate,
    revenue / nullif(paying_customers, 0) as revenue_per_payer
from cells
order by segment, cohort, age
