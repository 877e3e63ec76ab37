{{ config(enabled=attrition.is_on('churn')) }}

{% set quarter = attrition.churn_horizon() %}
{% set signals = range(1, attrition.signal_names() | length + 1) %}
{# Three years show each season three times, and older habits say little of today's. #}
{% set longest_history = 12 * quarter %}
{# More customers than this slow the fit, and no longer improve it. #}
{% set most_sampled = 10000 %}
{% set in_quarter = 'week - ' ~ quarter ~ ' * cast(floor(week / ' ~ quarter ~ ') as integer)' %}

with spells as (
    select
        spells.*,
        customers.cohort_index <= clock.last_complete_period_index as is_in_forecast,
        row_number() over (
            order by {{ dbt.hash('spells.customer_id') }}, spells.customer_key
        ) <= {{ most_sampled }} as is_sampled
    from {{ ref('attrition', 'churn_spells') }} as spells
    inner join {{ ref('attrition', 'stg_customers') }} as customers
        on spells.segment = customers.segment and spells.customer_id = customers.customer_id
    cross join {{ ref('attrition', 'customer_clock') }} as clock
    where spells.segment_has_activity and not spells.is_subscription
),

settings as (
    select * from {{ ref('attrition', 'settings') }}
),

weeks as (
    select
        {{ attrition.integer_range('-least(churn_history_weeks, ' ~ longest_history ~ ')', 0) }}
            as week
    from settings
),

-- Three landmarks a quarter. Today's, and the one at which the scores are checked, hold everyone.
landmarks as (
    select
        week,
        week in (0, -{{ quarter }}) as holds_everyone
    from weeks
    where {{ in_quarter }} in (0, 4, 9) and (week = 0 or week <= -{{ quarter }})
),

-- A stretch runs from one landmark to the next, and is named after its first week.
days as (
    select
        *,
        week - ({{ in_quarter }})
        + case when {{ in_quarter }} >= 9 then 9 when {{ in_quarter }} >= 4 then 4 else 0 end
            as stretch
    from {{ ref('attrition', 'customer_days') }}
),

stretches as (
    select
        customer_key,
        stretch,
        {% for number in signals %}
            sum(signal_{{ number }}) as signal_{{ number }},
        {% endfor %}
        count(case when is_active then 1 end) as active_days,
        count(distinct case when is_active then week end) as active_weeks,
        min(case when is_active then day end) as first_active,
        max(case when is_active then day end) as last_active,
        count(case when spend > 0 then 1 end) as order_days,
        min(case when spend > 0 then day end) as first_order,
        max(case when spend > 0 then day end) as last_order,
        sum(cast(gap_days as bigint) * gap_days) as squared_gaps,
        max(spend) as largest_order,
        sum(spend) as spend,
        sum(revenue) as revenue
    from days
    group by customer_key, stretch
),

present as (
    select
        spells.customer_key,
        spells.segment,
        spells.is_inferred,
        spells.is_in_forecast,
        spells.is_sampled,
        landmarks.week,
        landmarks.week - spells.first_seen_week as seen_weeks
    from spells
    inner join landmarks
        on
            spells.first_seen_week < landmarks.week
            and coalesce(spells.churn_week, 0) >= landmarks.week
    where spells.is_sampled or landmarks.holds_everyone
),

paired as (
    select
        present.*,
        {% for number in signals %}
            stretches.signal_{{ number }},
        {% endfor %}
        stretches.active_days,
        stretches.active_weeks,
        stretches.order_days,
        stretches.squared_gaps,
        stretches.largest_order,
        stretches.spend,
        stretches.revenue,
        {% for day in ['first_active', 'last_active', 'first_order', 'last_order'] %}
            7 * present.week - stretches.{{ day }} as days_since_{{ day }},
        {% endfor %}
        stretches.stretch - present.week as ahead
    from present
    left join stretches on present.customer_key = stretches.customer_key
)

{% set sums = [
    ('active_days', 'active_days', 'ahead < 0'),
    ('active_days_last_month', 'active_days', 'ahead between -5 and -1'),
    ('active_months', 'sign(active_days)', 'ahead < 0'),
    ('order_days', 'order_days', 'ahead < 0'),
    ('squared_gaps', 'squared_gaps', 'ahead < 0'),
    ('spend', 'spend', 'ahead < 0'),
    ('spend_last_month', 'spend', 'ahead between -5 and -1'),
    ('revenue', 'revenue', 'ahead < 0'),
    ('active_weeks_ahead', 'active_weeks', 'ahead between 0 and ' ~ (quarter - 1)),
    ('active_months_ahead', 'sign(active_days)', 'ahead between 0 and ' ~ (quarter - 1)),
] %}
{% for number in range(1, 5) %}
    {% set near, far = (number - 1) * quarter, number * quarter %}
    {% set back = 'ahead between ' ~ -far ~ ' and ' ~ (-near - 1) %}
    {% set on = 'ahead between ' ~ near ~ ' and ' ~ (far - 1) %}
    {% for column in ['active_days', 'spend'] %}
        {% do sums.append((column ~ '_back_' ~ number, column, back)) %}
    {% endfor %}
    {% do sums.append(('revenue_ahead_' ~ number, 'revenue', on)) %}
{% endfor %}
{% for number in signals %}
    {% set signal = 'signal_' ~ number %}
    {% do sums.append((signal, signal, 'ahead < 0')) %}
    {% do sums.append((signal ~ '_last_month', signal, 'ahead between -5 and -1')) %}
{% endfor %}
select
    customer_key,
    segment,
    is_inferred,
    is_in_forecast,
    is_sampled,
    week,
    seen_weeks,
    {% for name, column, condition in sums %}
        cast(coalesce(sum(case when {{ condition }} then {{ column }} end), 0) as double)
            as {{ name }},
    {% endfor %}
    cast(coalesce(max(case when ahead < 0 then largest_order end), 0) as double) as largest_order,
    max(case when ahead < 0 then days_since_first_active end) as days_since_first_active,
    min(case when ahead < 0 then days_since_last_active end) as days_since_last_active,
    max(case when ahead < 0 then days_since_first_order end) as days_since_first_order,
    min(case when ahead < 0 then days_since_last_order end) as days_since_last_order
from paired
group by customer_key, segment, is_inferred, is_in_forecast, is_sampled, week, seen_weeks
