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

presence as (
    select * from {{ ref('attrition', 'customer_presence') }}
),

observed_periods as (
    select periods.*
    from periods
    inner join clock
        on periods.period_end >= clock.first_activity_on and periods.period <= clock.as_of
),

subscription_segments as (
    select * from {{ ref('attrition', 'subscription_segments') }}
),

subscribers as (
    select
        segment,
        cohort_index,
        period_index,
        count(*) as active_customers,
        count(case when has_paid then 1 end) as paying_customers,
        sum(scheduled_bills) as scheduled_bills,
        sum(scheduled_revenue) as scheduled_revenue,
        sum(mrr) as mrr
    from {{ ref('attrition', 'subscriber_periods') }}
    group by segment, cohort_index, period_index
),

head_counts as (
    select
        customers.segment,
        customers.cohort_index,
        observed_periods.period_index,
        count(*) as active_customers,
        count(case when (presence.paying_bits & observed_periods.block_bit) != 0 then 1 end)
            as paying_customers
    from presence
    inner join customers
        on presence.segment = customers.segment and presence.stored_id = customers.stored_id
    inner join observed_periods on presence.block_index = observed_periods.block_index
    where (presence.active_bits & observed_periods.block_bit) != 0
    group by customers.segment, customers.cohort_index, observed_periods.period_index
),

takings as (
    select
        segment,
        cohort_index,
        period_index,
        count(case when revenue > 0 and order_id is null then 1 end) as orders_without_id,
        sum(revenue) as revenue
    from {{ ref('attrition', 'stg_activity') }}
    group by segment, cohort_index, period_index
),

-- Apart, so that an input with no order ids pays nothing for the distinct count.
named_orders as (
    select
        segment,
        cohort_index,
        period_index,
        count(distinct order_id) as orders
    from {{ ref('attrition', 'stg_activity') }}
    where order_id is not null and revenue > 0
    group by segment, cohort_index, period_index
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
        {% for count in ['active_customers', 'paying_customers'] %}
            coalesce(case
                when subscription_segments.is_subscription then subscribers.{{ count }}
                else head_counts.{{ count }}
            end, 0) as {{ count }},
        {% endfor %}
        cast(
            coalesce(named_orders.orders, 0) + coalesce(takings.orders_without_id, 0)
            + coalesce(subscribers.scheduled_bills, 0) as bigint
        ) as orders,
        cast(coalesce(takings.revenue, 0) + coalesce(subscribers.scheduled_revenue, 0) as double)
            as revenue,
        case
            when subscription_segments.segment is not null
                then cast(coalesce(subscribers.mrr, 0) as double)
        end as mrr
    from sizes
    inner join observed_periods on sizes.cohort_index <= observed_periods.period_index
    left join subscription_segments on sizes.segment = subscription_segments.segment
    {% for totals in ['head_counts', 'subscribers', 'takings', 'named_orders'] %}
        left join {{ totals }}
            on
                sizes.segment = {{ totals }}.segment
                and sizes.cohort_index = {{ totals }}.cohort_index
                and observed_periods.period_index = {{ totals }}.period_index
    {% endfor %}
)

select
    *,
    paying_customers / nullif(active_customers, 0) as conversion_rate,
    revenue / nullif(paying_customers, 0) as revenue_per_payer
from cells
order by segment, cohort, age
