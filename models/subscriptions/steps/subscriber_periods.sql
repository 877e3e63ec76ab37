{{ config(enabled=attrition.is_on('cohorts')) }}

with cycles as (
    select
        cycles.*,
        {{ attrition.period_index('cycles.starts_on') }} as first_index,
        coalesce({{ attrition.period_index('cycles.ends_on') }} - 1, clock.as_of_period_index)
            as last_index
    from {{ ref('attrition', 'subscription_cycles') }} as cycles
    cross join {{ ref('attrition', 'customer_clock') }} as clock
    cross join {{ ref('attrition', 'settings') }} as settings
),

segments as (
    select * from {{ ref('attrition', 'subscription_segments') }}
),

period_ends as (
    select
        segment,
        customer_id,
        plan,
        mrr,
        {{ attrition.integer_range('first_index', 'last_index') }} as period_index
    from cycles
),

facts as (
    select
        segment,
        customer_id,
        period_index,
        mrr,
        case
            when mrr = max(mrr) over (partition by segment, customer_id, period_index) then plan
        end as plan,
        false as has_paid,
        cast(null as decimal(28, 8)) as scheduled
    from period_ends
    union all
    select
        cycles.segment,
        cycles.customer_id,
        cycles.first_index as period_index,
        null as mrr,
        null as plan,
        true as has_paid,
        cycles.billed as scheduled
    from cycles
    inner join segments on cycles.segment = segments.segment
    where segments.is_subscription and segments.is_revenue_scheduled and cycles.billed > 0
    union all
    select
        activity.segment,
        activity.customer_id,
        activity.period_index,
        null as mrr,
        null as plan,
        true as has_paid,
        null as scheduled
    from {{ ref('attrition', 'stg_activity') }} as activity
    inner join segments on activity.segment = segments.segment and segments.is_subscription
    where activity.revenue > 0
)

select
    facts.segment,
    facts.customer_id,
    customers.cohort_index,
    facts.period_index,
    count(facts.mrr) > 0 as is_subscribed,
    coalesce(sum(facts.mrr), 0) as mrr,
    min(facts.plan) as plan,
    bool_or(facts.has_paid) as has_paid,
    count(facts.scheduled) as scheduled_bills,
    coalesce(sum(facts.scheduled), 0) as scheduled_revenue
from facts
inner join {{ ref('attrition', 'stg_customers') }} as customers
    on facts.segment = customers.segment and facts.customer_id = customers.customer_id
group by facts.segment, facts.customer_id, customers.cohort_index, facts.period_index
