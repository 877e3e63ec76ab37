{{ config(enabled=attrition.is_on('churn')) }}

{% set horizon = attrition.churn_horizon() %}
{% set longest_silence = attrition.churn_longest_silence() %}

with spells as (
    select * from {{ ref('attrition', 'churn_spells') }}
),

activity_weeks as (
    select * from {{ ref('attrition', 'churn_activity_weeks') }}
),

lapse_rules as (
    select * from {{ ref('attrition', 'churn_lapse_rules') }}
    where known_at_week = 0
),

clock as (
    select * from {{ ref('attrition', 'customer_clock') }}
),

totals as (
    select
        customer_key,
        count(case when active_days > 0 then 1 end) as active_weeks,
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
        {{ attrition.churn_peer_group('coalesce(totals.active_weeks, 0)') }} as peer_group,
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
        lapse_rules.return_rate,
        case
            when histories.is_inferred and histories.segment_has_activity
                then coalesce(lapse_rules.lapsed_after_weeks, {{ longest_silence }})
        end as lapsed_after_weeks
    from histories
    left join lapse_rules
        on histories.segment = lapse_rules.segment and histories.peer_group = lapse_rules.peer_group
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
    case
        when churn_week is not null then 'churned'
        when silent_weeks >= lapsed_after_weeks then 'lapsed'
        else 'at_risk'
    end as standing,
    -- A newcomer's first order is spread over a whole horizon, not taken as a weekly habit.
    case
        when lifetime_revenue is null then 3 * abs(cast(monthly_revenue as double))
        when lifetime_revenue < 0 then 0
        else lifetime_revenue * {{ horizon }} / greatest(-first_seen_week, {{ horizon }})
    end as expected_value
from judged
