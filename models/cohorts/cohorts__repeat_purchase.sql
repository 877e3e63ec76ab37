{{ config(enabled=attrition.is_on('cohorts')) }}

{% set same_group = 'segment, cohort' %}

with clock as (
    select * from {{ ref('attrition', 'customer_clock') }}
),

-- With no amounts, any activity is an order.
order_days as (
    select distinct
        activity.segment,
        activity.customer_id,
        activity.occurred_on
    from {{ ref('attrition', 'stg_activity') }} as activity
    cross join clock
    -- A renewal is no second order.
    left join {{ ref('attrition', 'subscription_segments') }} as billed
        on activity.segment = billed.segment and billed.is_subscription
    where (activity.revenue > 0 or not clock.has_revenue) and billed.segment is null
),

in_order as (
    select
        segment,
        customer_id,
        occurred_on,
        row_number() over by_day as position,
        lead(occurred_on) over by_day as next_on
    from order_days
    window by_day as (partition by segment, customer_id order by occurred_on)
),

buyers as (
    select
        in_order.segment,
        customers.cohort,
        sizes.is_opening_cohort or periods.period_end < clock.first_activity_on
            as is_opening_cohort,
        {{ attrition.days_between('in_order.occurred_on', 'clock.as_of') }} as days_followed,
        {{ attrition.days_between('in_order.occurred_on', 'in_order.next_on') }} as days_to_second
    from in_order
    inner join {{ ref('attrition', 'stg_customers') }} as customers
        on in_order.segment = customers.segment and in_order.customer_id = customers.customer_id
    inner join {{ ref('attrition', 'cohort_sizes') }} as sizes
        on customers.segment = sizes.segment and customers.cohort = sizes.cohort
    inner join {{ ref('attrition', 'periods') }} as periods on customers.cohort = periods.period
    cross join clock
    where in_order.position = 1
),

-- A null cohort is all cohorts together, but for those whose first orders may not be their first.
grouped as (
    select * from buyers
    union all
    select
        segment,
        null as cohort,
        is_opening_cohort,
        days_followed,
        days_to_second
    from buyers
    where not is_opening_cohort
),

waits as (
    select
        {{ same_group }},
        coalesce(days_to_second, days_followed) as days,
        count(days_to_second) as second_orders,
        sum(count(*)) over (
            partition by {{ same_group }} order by coalesce(days_to_second, days_followed) desc
        ) as waiting
    from grouped
    group by {{ same_group }}, coalesce(days_to_second, days_followed)
),

-- Kaplan and Meier's estimate, which counts each customer for as long as they have been followed.
curves as (
    select
        *,
        {{ attrition.share_remaining('second_orders', 'waiting', same_group, 'days') }}
            as share_waiting
    from waits
),

medians as (
    select
        {{ same_group }},
        min(case when round(share_waiting, 9) <= 0.5 then days end) as days
    from curves
    group by {{ same_group }}
),

windows as (
    {% for days in [30, 90, 365] %}
        select {{ days }} as within_days
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

judged as (
    select
        grouped.*,
        windows.within_days,
        grouped.days_followed >= windows.within_days as has_had_time,
        case
            when windows.within_days between grouped.days_to_second and grouped.days_followed
                then grouped.days_to_second
        end as days_to_repeat
    from grouped
    cross join windows
),

counted as (
    select
        {{ same_group }},
        is_opening_cohort,
        within_days,
        count(*) as customers,
        count(case when has_had_time then 1 end) as customers_followed,
        count(days_to_repeat) as repeat_customers,
        cast(median(days_to_repeat) as double) as median_days_among_repeaters
    from judged
    group by {{ same_group }}, is_opening_cohort, within_days
)

select
    counted.segment,
    counted.cohort,
    counted.cohort is null as is_all_cohorts,
    counted.is_opening_cohort,
    counted.within_days,
    counted.customers,
    counted.customers_followed,
    counted.repeat_customers,
    counted.repeat_customers / nullif(counted.customers_followed, 0) as repeat_rate,
    {% for side in ['lower', 'upper'] %}
        {{ attrition.wilson_bound(side, 'counted.repeat_customers', 'counted.customers_followed') }}
            as repeat_rate_{{ side }},
    {% endfor %}
    counted.median_days_among_repeaters,
    cast(medians.days as integer) as median_days_to_second_order
from counted
inner join medians
    on counted.segment = medians.segment and counted.cohort is not distinct from medians.cohort
order by counted.segment asc, counted.cohort asc nulls first, counted.within_days asc
