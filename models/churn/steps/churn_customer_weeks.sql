{{ config(enabled=attrition.is_on('churn')) }}

{% set signals = [] %}
{% for _ in attrition.signal_names() %}
    {% do signals.append('signal_' ~ loop.index) %}
{% endfor %}
{% set longest_window = 13 %}
{% set earlier_week = attrition.churn_earlier_week() %}
{% set longest_silence = attrition.churn_longest_silence() %}

with customers as (
    select * from {{ ref('attrition', 'churn_customers') }}
    where segment_has_activity
),

sampling as (
    select * from {{ ref('attrition', 'churn_sample') }}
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

-- Customers outside the sample get only the rows that are scored, if a risk model scores them.
wanted as (
    select
        customers.*,
        sampling.is_sampled,
        greatest(
            customers.entry_week,
            case
                when sampling.is_sampled then -settings.churn_history_weeks else {{ earlier_week }}
            end
        ) as first_row_week,
        case
            when customers.is_inferred then least({{ longest_silence }} - customers.silent_weeks, 0)
            else coalesce(customers.churn_week, 0)
        end as last_week
    from customers
    inner join sampling on customers.customer_key = sampling.customer_key
    cross join settings
    where
        sampling.is_sampled
        or (
            customers.churn_week is null
            and not (customers.is_inferred or customers.is_subscription)
        )
),

bounds as (
    select
        customer_key,
        last_week,
        greatest(first_seen_week, first_row_week - {{ longest_window }} - 1) as first_week
    from wanted
    where first_row_week <= last_week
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
        sum(weekly.active_days) as active_days,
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
        folded.active_days,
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
            {{ attrition.churn_trailing_sum(signal) }} as {{ signal }}_ever,
        {% endfor %}
        {{ attrition.churn_trailing_sum('active_weeks', 4) }} as active_4w,
        {{ attrition.churn_trailing_sum('active_weeks', 13) }} as active_13w,
        {{ attrition.churn_trailing_sum('active_weeks') }} as active_ever,
        {{ attrition.churn_trailing_sum('active_days', 8) }} as days_8w,
        {{ attrition.churn_trailing_sum('active_days') }} as days_ever,
        {{ attrition.churn_trailing_sum('order_weeks') }} as ordered_ever,
        {{ attrition.churn_trailing_sum('spend', 4) }} as spend_4w,
        {{ attrition.churn_trailing_sum('spend', 8) }} as spend_8w,
        {{ attrition.churn_trailing_sum('spend') }} as spend_ever,
        {{ attrition.churn_trailing_sum('refunds') }} as refunds_ever,
        min(first_active_week) over earlier as first_active,
        max(last_active_week) over earlier as last_active,
        min(first_order_week) over earlier as first_order,
        max(last_order_week) over earlier as last_order,
        min(first_active_week) over (
            partition by customer_key order by week
            rows between current row and unbounded following
        ) as next_active
    from dense
    window earlier as (
        partition by customer_key order by week rows between unbounded preceding and 1 preceding
    )
),

at_risk as (
    select
        sums.*,
        wanted.segment,
        wanted.is_inferred,
        wanted.is_sampled,
        case when wanted.is_inferred then sums.next_active else wanted.churn_week end as event_week,
        sums.week - wanted.start_week as tenure,
        greatest(sums.week - wanted.first_seen_week, 1) as seen_weeks,
        sums.week - coalesce(sums.last_active + 1, wanted.first_seen_week) as silent_weeks,
        {{ attrition.churn_peer_group('sums.active_ever') }} as peer_group
    from sums
    inner join wanted on sums.customer_key = wanted.customer_key
    where
        sums.week >= wanted.first_row_week
        and (wanted.is_sampled or sums.week in (0, {{ earlier_week }}))
),

limits as (
    select
        segment,
        peer_group,
        max(case when known_at_week = 0 then lapsed_after_weeks end) as latest,
        max(case when known_at_week = -{{ attrition.churn_horizon() }} then lapsed_after_weeks end)
            as previous
    from lapse_rules
    group by 1, 2
),

judged as (
    select
        at_risk.*,
        at_risk.is_inferred
        and at_risk.silent_weeks >= coalesce(limits.latest, {{ longest_silence }}) as is_lapsed,
        at_risk.is_inferred
        and at_risk.silent_weeks >= coalesce(limits.previous, {{ longest_silence }}) as was_lapsed
    from at_risk
    left join limits on at_risk.segment = limits.segment and at_risk.peer_group = limits.peer_group
)

select
    customer_key,
    week,
    tenure as tenure_start,
    -- Outside the sample a row lasts beyond the as-of date, so that no fit learns from it.
    tenure + 1 - case when is_sampled then 0 else week end as tenure_stop,
    event_week,
    is_lapsed,
    was_lapsed,
    -- Covariates, most important first: a fit with few events keeps the first ones.
    case
        when ordered_ever > 1
            then (week - last_order - 1) * (ordered_ever - 1) / (last_order - first_order)
        else 0
    end as order_silence_in_usual_gaps,
    case
        when active_ever > 1 then silent_weeks * (active_ever - 1) / (last_active - first_active)
        else 0
    end as silence_in_usual_gaps,
    ordered_ever < 2 as has_no_usual_order_gap,
    active_ever < 2 as has_no_usual_gap,
    -- Where the event is a return, a share that fell with the silence would leave silence itself
    -- looking like good news. So it stops at the last activity, and counts returns.
    case
        when is_inferred
            then
                greatest(active_ever - 1, 0)
                / greatest(seen_weeks - silent_weeks, {{ longest_window }})
        else active_ever / seen_weeks
    end as active_share_lifetime,
    {% for signal in signals %}
        {{ signal }}_4w / least(seen_weeks, 4) as {{ signal }}_mean_4w,
    {% endfor %}
    -- The last 8 weeks' rate less the rate before them, over their sum: from -1 to 1.
    case
        when seen_weeks >= 12 and days_ever > 0
            then
                (days_8w * seen_weeks - 8 * days_ever)
                / (days_8w * (seen_weeks - 16) + 8 * days_ever)
        else 0
    end as activity_against_baseline,
    spend_8w / least(seen_weeks, 8) as spend_mean_8w,
    {% for signal in signals %}
        case
            when seen_weeks >= 8 then (2 * {{ signal }}_4w - {{ signal }}_8w) / 4 else 0
        end as {{ signal }}_trend_8w,
    {% endfor %}
    case when seen_weeks >= 8 then (2 * spend_4w - spend_8w) / 4 else 0 end as spend_trend_8w,
    case
        when spend_ever > 0 then least(refunds_ever / spend_ever, 1) else 0
    end as refund_share_lifetime,
    silent_weeks,
    active_13w / least(seen_weeks, 13) as active_share_13w,
    (spend_ever - refunds_ever) / seen_weeks as spend_mean_lifetime,
    {% for signal in signals %}
        {{ signal }}_ever / seen_weeks as {{ signal }}_mean_lifetime,
    {% endfor %}
    active_4w / least(seen_weeks, 4) as active_share_4w,
    case
        when ordered_ever > 0 then week - last_order - 1 else 0
    end as order_silent_weeks
from judged
where not (is_lapsed and was_lapsed)
