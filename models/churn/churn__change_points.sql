{{ config(enabled=attrition.is_on('churn')) }}

with customers as (
    select * from {{ ref('attrition', 'churn_customers') }}
),

windows as (
    select * from {{ ref('attrition', 'churn_change_windows') }}
),

found as (
    select * from {{ ref('attrition', 'churn_detections') }}
),

clock as (
    select * from {{ ref('attrition', 'customer_clock') }}
)

select
    customers.segment,
    customers.customer_id,
    {{ attrition.churn_basis('customers.is_inferred') }} as basis,
    customers.standing,
    coalesce(found.status, 'no_activity') as status,
    found.signals,
    greatest(coalesce(windows.last_week - windows.first_week + 1, 0), 0) as weeks_examined,
    coalesce(found.change_points, 0) as change_points,
    {{ attrition.churn_week_start('found.last_change_week', 'clock.as_of') }} as last_change_on,
    {{ attrition.churn_week_start('found.onset_week', 'clock.as_of') }} as deteriorated_on,
    windows.last_week + 1 - found.onset_week as weeks_deteriorated
from customers
cross join clock
left join windows on customers.customer_key = windows.customer_key
left join found on customers.customer_key = found.customer_key
