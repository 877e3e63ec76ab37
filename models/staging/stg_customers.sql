{{ config(enabled=attrition.is_on('churn')) }}

with starts as (
    select * from {{ ref('attrition', 'customer_starts') }}
),

activity as (
    select * from {{ ref('attrition', 'screened_activity') }}
    where set_aside_reason is null and not is_refund
),

active_spans as (
    select
        starts.segment,
        starts.customer_id,
        min(activity.occurred_on) as first_active_on,
        max(activity.occurred_on) as last_active_on
    from starts
    inner join activity
        on starts.segment = activity.segment and starts.customer_id = activity.customer_id
    where activity.period_index >= starts.cohort_index
    group by starts.segment, starts.customer_id
)

select
    starts.segment,
    starts.customer_id,
    starts.started_on,
    starts.has_sign_up,
    starts.cohort,
    starts.cohort_index,
    active_spans.first_active_on,
    active_spans.last_active_on,
    starts.churned_on,
    starts.churn_reason
from starts
left join active_spans
    on starts.segment = active_spans.segment and starts.customer_id = active_spans.customer_id
