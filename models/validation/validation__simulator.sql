{{ config(enabled=attrition.is_on('demo')) }}

{# Measured on Online Retail II (Daqing Chen, UCI Machine Learning Repository, CC BY 4.0). #}
{% set retailer = {
    'median_order_value': 302.86,
    'median_days_between_orders': 32.0,
    'weeks_without_order_share': 0.8672,
    'repeat_buyer_share': 0.7141,
    'refunded_share': 0.0686,
} %}

with activity as (
    select * from {{ ref('attrition', 'stg_activity') }}
),

clock as (
    select * from {{ ref('attrition', 'customer_clock') }}
),

order_days as (
    select
        activity.segment,
        activity.customer_id,
        {{ attrition.churn_week('activity.occurred_on', 'clock.as_of') }} as week,
        activity.occurred_on,
        lag(activity.occurred_on) over (
            partition by activity.segment, activity.customer_id order by activity.occurred_on
        ) as previous_on
    from activity
    cross join clock
    where activity.revenue > 0
    group by activity.segment, activity.customer_id, activity.occurred_on, clock.as_of
),

buyers as (
    select
        count(*) as order_days,
        count(distinct week) as order_weeks,
        max(week) - min(week) + 1 as weeks
    from order_days
    group by segment, customer_id
),

money as (
    select
        percentile_cont(0.5) within group (
            order by case when revenue > 0 then cast(revenue as double) end
        ) as median_order_value,
        cast(sum(greatest(-revenue, 0)) as double)
        / nullif(cast(sum(greatest(revenue, 0)) as double), 0) as refunded_share
    from activity
),

gaps as (
    select
        percentile_cont(0.5) within group (
            order by {{ attrition.days_between('previous_on', 'occurred_on') }}
        ) as median_days_between_orders
    from order_days
),

habits as (
    select
        1 - cast(sum(order_weeks) as double) / sum(weeks) as weeks_without_order_share,
        avg(case when order_days > 1 then 1 else 0 end) as repeat_buyer_share
    from buyers
),

simulated as (
    select
        money.*,
        gaps.*,
        habits.*
    from money
    cross join gaps
    cross join habits
)

{% for quantity, value in retailer.items() %}
    select
        '{{ quantity }}' as quantity,
        {{ quantity }} as simulated,
        cast({{ value }} as double) as online_retail_ii
    from simulated
    {{ 'union all' if not loop.last }}
{% endfor %}
order by quantity
