{{ config(enabled=attrition.is_on('churn')) }}

{% set horizon = attrition.churn_horizon() %}
{% set route_weeks = attrition.churn_route_weeks() %}
{% set fewest_weeks = attrition.churn_fewest_weeks() %}

with customers as (
    select * from {{ ref('attrition', 'churn_customers') }}
    where is_latest
),

-- An alarm is known to be false only in weeks after which the customer stayed a whole horizon.
windows as (
    select
        *,
        last_present_week - {{ horizon }} as last_safe_week
    from {{ ref('attrition', 'churn_change_windows') }}
),

clusters as (
    select * from {{ ref('attrition', 'churn_clusters') }}
),

detections as (
    select * from {{ ref('attrition', 'churn_detections') }}
),

alarms as (
    select * from {{ ref('attrition', 'churn_alarms') }}
),

unknown_ages as (
    select * from {{ ref('attrition', 'churn_unknown_ages') }}
),

false_alarms as (
    select
        alarms.customer_key,
        count(*) as alarms,
        sum(least(alarms.last_week, windows.last_safe_week) - alarms.raised_week + 1) as weeks
    from alarms
    inner join windows on alarms.customer_key = windows.customer_key
    where alarms.raised_week <= windows.last_safe_week
    group by alarms.customer_key
)

select
    customers.customer_key,
    customers.segment,
    customers.customer_id,
    {{ attrition.churn_basis('customers.is_inferred') }} as basis,
    customers.standing,
    customers.state,
    customers.standing != 'at_risk' as is_lost,
    case
        when clusters.route is not null then clusters.route
        when unknown_ages.customer_key is not null then 'Unclassified'
        when
            coalesce(windows.last_present_week, customers.churn_week - 1, -1)
            < customers.start_week + {{ route_weeks }} then 'Early life'
        else 'Unclassified'
    end as route,
    coalesce(detections.status, 'no_activity') as status,
    coalesce(detections.status != 'too_short', false) as is_examined,
    detections.signals,
    greatest(coalesce(windows.last_week - windows.first_week + 1, 0), 0) as weeks_examined,
    coalesce(detections.change_points, 0) as change_points,
    detections.last_change_week,
    detections.onset_week,
    windows.last_week + 1 - detections.onset_week as hindsight_weeks,
    last_alarms.onset_week as alarm_onset_week,
    last_alarms.raised_week as alarm_raised_week,
    windows.last_week + 1 - last_alarms.raised_week as replay_weeks,
    last_alarms.raised_week <= windows.last_present_week as was_warned_while_present,
    greatest(coalesce(windows.last_safe_week - windows.first_week - {{ fewest_weeks }} + 2, 0), 0)
        as safe_weeks,
    coalesce(false_alarms.alarms, 0) as false_alarms,
    coalesce(false_alarms.weeks, 0) as false_alarm_weeks
from customers
left join windows on customers.customer_key = windows.customer_key
left join clusters on customers.customer_key = clusters.customer_key
left join unknown_ages on customers.customer_key = unknown_ages.customer_key
left join detections on customers.customer_key = detections.customer_key
left join false_alarms on customers.customer_key = false_alarms.customer_key
left join alarms as last_alarms
    on windows.customer_key = last_alarms.customer_key and windows.last_week = last_alarms.last_week
