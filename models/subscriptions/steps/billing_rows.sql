{{ config(enabled=attrition.is_on('churn')) }}

{# A bill on 60 days' terms may still be paid. An older one will not be. #}
{% set longest_terms = 60 %}
{% set awaited = '.*"(open|past due|overdue|pending|processing|posted|payment due|sent)".*' %}
{% set columns = [
    'segment', 'stored_id', 'subscription_id', 'plan', 'occurred_on', 'period_start', 'period_end',
    'amount', 'set_aside_reason', 'not_kept_for', 'as_of',
] %}

-- Each half names the activity itself, so that a shop pays for neither.
with candidates as (
    select activity.{{ columns | join(', activity.') }}
    from {{ ref('attrition', 'screened_activity') }} as activity
    inner join {{ ref('attrition', 'settings') }} as settings on settings.billing != 'none'
    where activity.period_end is not null
    union all
    select activity.{{ columns | join(', activity.') }}
    from {{ ref('attrition', 'screened_activity') }} as activity
    inner join {{ ref('attrition', 'billing_rhythms') }} as rhythms
        on activity.segment = rhythms.segment
    where activity.period_end is null and activity.amount > 0
),

judged as (
    select
        *,
        case
            when set_aside_reason is null then 'paid'
            when set_aside_reason != 'not_kept' then null
            when {{ attrition.is_failed_payment('not_kept_for') }} then 'failed'
            when not {{ attrition.matches_telling('not_kept_for', awaited) }} then null
            when occurred_on > as_of - {{ longest_terms }} then 'awaited'
            else 'failed'
        end as status
    from candidates
    where occurred_on <= as_of
)

select
    judged.segment,
    customers.customer_id,
    judged.subscription_id,
    judged.plan,
    judged.occurred_on as billed_on,
    cast(judged.period_start as date) as period_start,
    cast(judged.period_end as date) as period_end,
    judged.amount,
    judged.status
from judged
inner join {{ ref('attrition', 'stg_customers') }} as customers
    on judged.segment = customers.segment and judged.stored_id = customers.stored_id
where judged.status is not null
