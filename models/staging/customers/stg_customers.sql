{{ config(enabled=attrition.is_on('churn')) }}

with starts as (
    select * from {{ ref('attrition', 'customer_starts') }}
),

activity as (
    select * from {{ ref('attrition', 'refunded_activity') }}
    where set_aside_reason is null and not is_refund
),

-- Only for customers seen before their cohort must the rows be read again.
first_returns as (
    select
        starts.segment,
        starts.customer_id,
        min(activity.occurred_on) as returned_on
    from activity
    inner join starts
        on activity.segment = starts.segment and activity.customer_id = starts.customer_id
    where starts.first_seen_on < starts.cohort and activity.occurred_on >= starts.cohort
    group by starts.segment, starts.customer_id
)

select
    starts.segment,
    starts.customer_id,
    starts.stored_id,
    starts.started_on,
    starts.has_sign_up,
    starts.cohort,
    starts.cohort_index,
    case
        when starts.first_seen_on >= starts.cohort then starts.first_seen_on
        else first_returns.returned_on
    end as first_active_on,
    case when starts.last_seen_on >= starts.cohort then starts.last_seen_on end as last_active_on,
    starts.monthly_revenue,
    starts.tenure,
    starts.has_churned,
    starts.churned_on,
    starts.churn_reason
from starts
left join first_returns
    on starts.segment = first_returns.segment and starts.customer_id = first_returns.customer_id
