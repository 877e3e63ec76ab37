{{ config(enabled=attrition.is_on('churn')) }}

with spells as (
    select * from {{ ref('attrition', 'churn_spells') }}
),

activity_weeks as (
    select * from {{ ref('attrition', 'churn_activity_weeks') }}
),

states as (
    select * from {{ ref('attrition', 'customer_states') }}
    where origin = 0
),

clock as (
    select * from {{ ref('attrition', 'customer_clock') }}
),

totals as (
    select
        customer_key,
        max(case when active_days > 0 then week end) as last_active_week,
        sum(spend - refunds) as revenue
    from activity_weeks
    group by customer_key
),

histories as (
    select
        spells.*,
        totals.last_active_week,
        -coalesce(totals.last_active_week + 1, spells.first_seen_week) as silent_weeks,
        case
            when clock.has_revenue and spells.segment_has_activity and not spells.is_subscription
                then cast(coalesce(totals.revenue, 0) as double)
        end as lifetime_revenue
    from spells
    cross join clock
    left join totals on spells.customer_key = totals.customer_key
),

judged as (
    select
        histories.*,
        {% if attrition.is_on('cohorts') %}
            coalesce(states.state, subscribers.state) as state,
        {% else %}
            states.state,
        {% endif %}
        states.peer_group,
        states.peer_return_rate as return_rate,
        states.lapsed_after_weeks
    from histories
    left join states on histories.customer_key = states.customer_key
    {% if attrition.is_on('cohorts') %}
        left join {{ ref('attrition', 'subscriber_outlook') }} as subscribers
            on
                histories.segment = subscribers.segment
                and histories.customer_id = subscribers.customer_id
    {% endif %}
)

select
    customer_key,
    segment,
    customer_id,
    is_inferred,
    is_subscription,
    is_undated,
    is_latest,
    segment_has_activity,
    start_week,
    first_seen_week,
    entry_week,
    churn_week,
    last_active_week,
    last_active_on,
    silent_weeks,
    peer_group,
    lapsed_after_weeks,
    return_rate,
    lifetime_revenue,
    state,
    case
        when churn_week is not null then 'churned'
        when state = 'lapsed' then 'lapsed'
        else 'at_risk'
    end as standing
from judged
