{{ config(enabled=attrition.is_on('churn')) }}

with customers as (
    select * from {{ ref('attrition', 'churn_warnings') }}
),

clock as (
    select * from {{ ref('attrition', 'customer_clock') }}
)

select
    customers.segment,
    customers.customer_id,
    customers.basis,
    customers.standing,
    customers.route,
    customers.status,
    customers.signals,
    customers.weeks_examined,
    customers.change_points,
    {{ attrition.churn_week_start('customers.last_change_week', 'clock.as_of') }} as last_change_on,
    {{ attrition.churn_week_start('customers.onset_week', 'clock.as_of') }} as deteriorated_on,
    customers.hindsight_weeks as weeks_deteriorated,
    {{ attrition.churn_week_start('customers.alarm_raised_week + 1', 'clock.as_of') }}
        as alarm_raised_on,
    customers.replay_weeks as weeks_of_warning,
    customers.state
from customers
cross join clock
order by customers.segment, customers.customer_id
