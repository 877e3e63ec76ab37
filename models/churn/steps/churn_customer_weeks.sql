{{ config(enabled=attrition.is_on('churn')) }}

{% set horizon = attrition.churn_horizon() %}
{% set signals = [] %}
{% for _ in attrition.signal_names() %}
    {% do signals.append('signal_' ~ loop.index) %}
{% endfor %}
{% set longest_window = 13 %}
{% set longest_silence = attrition.churn_longest_silence() %}

with customers as (
    select * from {{ ref('attrition', 'churn_customers') }}
    where segment_has_activity
),

weekly as (
    select * from {{ ref('attrition', 'churn_activity_weeks') }}
),

lapse_rules as (
    select * from {{ ref('attrition', 'churn_lapse_rules') }}
),

settings as (
    select * from {{ ref('attrition', 'settings') }}
),

bounds as (
    select
        customers.customer_key,
        greatest(
            customers.first_seen_week, -settings.churn_history_weeks - {{ longest_window }} - 1
        ) as first_week,
        case
            when customers.standing = 'lapsed'
                then customers.lapsed_after_weeks - customers.silent_weeks
            else coalesce(customers.churn_week, 0)
        end as last_week
    from customers
    cross join settings
),

-- Older activity folds into one row beyond the reach of every short window, so lifetime features
-- stay exact.
folded as (
    select
        bounds.customer_key,
        greatest(weekly.week, bounds.first_week) as week,
        {% for signal in signals %}
            sum(weekly.{{ signal }}) as {{ signal }},
        {% endfor %}
        count(case when weekly.active_days > 0 then 1 end) as active_weeks,
        min(case when weekly.active_days > 0 then weekly.week end) as first_active_week,
        max(case when weekly.active_days > 0 then weekly.week end) as last_active_week,
        count(case when weekly.has_order = 1 then 1 end) as order_weeks,
        min(case when weekly.has_order = 1 then weekly.week end) as first_order_week,
        max(case when weekly.has_order = 1 then weekly.week end) as last_order_week,
        sum(weekly.spend) as spend,
        sum(weekly.refunds) as refunds
    from weekly
    inner join bounds on weekly.customer_key = bounds.customer_key
    group by 1, 2
),

grid as (
    select
        customer_key,
        {{ attrition.integer_range('first_week', 'last_week') }} as week
    from bounds
),

dense as (
    select
        grid.customer_key,
        grid.week,
        {% for signal in signals %}
            folded.{{ signal }},
        {% endfor %}
        folded.active_weeks,
        folded.first_active_week,
        folded.last_active_week,
        folded.order_weeks,
        folded.first_order_week,
        folded.last_order_week,
        folded.spend,
        folded.refunds
    from grid
    left join folded on grid.customer_key = folded.customer_key and grid.week = folded.week
),

-- Every frame but the outcome's ends before the current week.
sums as (
    select
        customer_key,
        week,
        {% for signal in signals %}
            {{ attrition.churn_trailing_sum(signal, 4) }} as {{ signal }}_4w,
            {{ attrition.churn_trailing_sum(signal, 8) }} as {{ signal }}_8w,
        {% endfor %}
        {{ attrition.churn_trailing_sum('active_weeks', 4) }} as active_4w,
        {{ attrition.churn_trailing_sum('active_weeks', 13) }} as active_13w,
        {{ attrition.churn_trailing_sum('active_weeks') }} as active_ever,
        {{ attrition.churn_trailing_sum('order_weeks') }} as ordered_ever,
        {{ attrition.churn_trailing_sum('spend', 4) }} as spend_4w,
        {{ attrition.churn_trailing_sum('spend', 8) }} as spend_8w,
        {{ attrition.churn_trailing_sum('spend') }} as spend_ever,
        {{ attrition.churn_trailing_sum('refunds') }} as refunds_ever,
        min(first_active_week) over earlier as first_active,
        max(last_active_week) over earlier as last_active,
        min(first_order_week) over earlier as first_order,
        max(last_order_week) over earlier as last_order,
        coalesce(active_weeks, 0) > 0 as is_active,
        min(first_active_week) over (
            partition by customer_key order by week
            rows between current row and {{ horizon - 1 }} following
        ) is null as stays_silent
    from dense
    window earlier as (
        partition by customer_key order by week rows between unbounded preceding and 1 preceding
    )
),

at_risk as (
    select
        sums.*,
        customers.segment,
        customers.is_inferred,
        customers.churn_week,
        sums.week - customers.start_week as tenure,
        greatest(sums.week - customers.first_seen_week, 1) as seen_weeks,
        sums.week - coalesce(sums.last_active + 1, customers.first_seen_week) as silent_weeks,
        {{ attrition.churn_peer_group('sums.active_ever') }} as peer_group
    from sums
    inner join customers on sums.customer_key = customers.customer_key
    cross join settings
    where sums.week >= greatest(customers.entry_week, -settings.churn_history_weeks)
),

not_lapsed as (
    select at_risk.*
    from at_risk
    left join lapse_rules
        on at_risk.segment = lapse_rules.segment and at_risk.peer_group = lapse_rules.peer_group
    where
        not at_risk.is_inferred
        or at_risk.silent_weeks < coalesce(lapse_rules.lapsed_after_weeks, {{ longest_silence }})
)

select
    customer_key,
    week,
    tenure as tenure_start,
    tenure + 1 as tenure_stop,
    case when is_inferred then is_active else coalesce(week = churn_week, false) end as has_event,
    case
        when week > -{{ horizon }} then null
        when is_inferred then stays_silent
        else coalesce(churn_week < week + {{ horizon }}, false)
    end as is_lost_in_horizon,
    -- Covariates, most important first: a fit with few events keeps the first ones.
    case
        when active_ever > 1 then silent_weeks * (active_ever - 1) / (last_active - first_active)
        else 0
    end as silence_in_usual_gaps,
    active_ever < 2 as has_no_usual_gap,
    active_13w / least(seen_weeks, 13) as active_share_13w,
    {% for signal in signals %}
        {{ signal }}_4w / least(seen_weeks, 4) as {{ signal }}_mean_4w,
    {% endfor %}
    silent_weeks,
    active_ever / seen_weeks as active_share_lifetime,
    spend_8w / least(seen_weeks, 8) as spend_mean_8w,
    case
        when ordered_ever > 1
            then (week - last_order - 1) * (ordered_ever - 1) / (last_order - first_order)
        else 0
    end as order_silence_in_usual_gaps,
    active_4w / least(seen_weeks, 4) as active_share_4w,
    (spend_ever - refunds_ever) / seen_weeks as spend_mean_lifetime,
    {% for signal in signals %}
        case
            when seen_weeks >= 8 then (2 * {{ signal }}_4w - {{ signal }}_8w) / 4 else 0
        end as {{ signal }}_trend_8w,
    {% endfor %}
    case when seen_weeks >= 8 then (2 * spend_4w - spend_8w) / 4 else 0 end as spend_trend_8w,
    case
        when spend_ever > 0 then least(refunds_ever / spend_ever, 1) else 0
    end as refund_share_lifetime
from not_lapsed
