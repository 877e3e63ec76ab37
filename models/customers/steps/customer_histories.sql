{{ config(enabled=attrition.is_on('churn')) }}

{% set quarter = attrition.churn_horizon() %}
{% set signals = range(1, attrition.signal_names() | length + 1) %}
{# Three years show each season three times, and older habits say little of today's. #}
{% set longest_history = 12 * quarter %}
{# More customers than this slow the fit, and no longer improve it. #}
{% set most_sampled = 10000 %}
{% set in_quarter = 'week - ' ~ quarter ~ ' * cast(floor(week / ' ~ quarter ~ ') as integer)' %}
{# A stretch runs from one landmark to the next, and is named after its first week. #}
{% set stretch %}
    week - ({{ in_quarter }})
    + case when {{ in_quarter }} >= 9 then 9 when {{ in_quarter }} >= 4 then 4 else 0 end
{% endset %}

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

-- Three landmarks a quarter. Today's holds everyone, as does the one that checks the chances.
landmarks as (
    select week
    from weeks
    where {{ in_quarter }} in (0, 4, 9) and (week = 0 or week <= -{{ quarter }})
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
    where
        spells.is_sampled
        or landmarks.week = 0
        or (spells.is_inferred and landmarks.week = -{{ quarter }})
),

stretches as (
    select
        customer_key,
        {{ stretch }} as stretch,
        count(case when is_active then 1 end) as active_days,
        count(case when {{ attrition.starts_active_week() }} then 1 end) as active_weeks,
        min(case when is_active then day end) as first_active,
        max(case when is_active then day end) as last_active,
        count(case when spend > 0 then 1 end) as order_days,
        min(case when spend > 0 then day end) as first_order,
        max(case when spend > 0 then day end) as last_order,
        sum(cast(gap_days as bigint) * gap_days) as squared_gaps,
        max(spend) as largest_order,
        sum(spend) as spend,
        sum(revenue) as revenue
    from {{ ref('attrition', 'customer_days') }}
    where customer_key in (select present.customer_key from present)
    group by customer_key, stretch
),

{% if signals %}
    signal_stretches as (
        select
            {% for number in signals %}
                sum(signal_{{ number }}) as signal_{{ number }},
            {% endfor %}
            {{ stretch }} as stretch,
            customer_key
        from {{ ref('attrition', 'churn_activity_weeks') }}
        where customer_key in (select present.customer_key from present)
        group by customer_key, stretch
    ),

    signal_sums as (
        select
            {% for number in signals %}
                sum(earlier.signal_{{ number }}) as signal_{{ number }},
                sum(
                    case
                        when earlier.stretch >= present.week - 5 then earlier.signal_{{ number }}
                    end
                ) as signal_{{ number }}_last_month,
            {% endfor %}
            present.customer_key,
            present.week
        from present
        inner join signal_stretches as earlier
            on present.customer_key = earlier.customer_key and present.week > earlier.stretch
        group by present.customer_key, present.week
    ),
{% endif %}

paired as (
    select
        present.*,
        stretches.largest_order,
        stretches.spend,
        stretches.revenue,
        -- Whole numbers add up exactly as doubles, and their sums then take less memory.
        {% for name in ['active_days', 'active_weeks', 'order_days', 'squared_gaps'] %}
            cast(stretches.{{ name }} as double) as {{ name }},
        {% endfor %}
        cast(sign(stretches.active_days) as double) as is_active_month,
        {% for day in ['first_active', 'last_active', 'first_order', 'last_order'] %}
            7 * present.week - stretches.{{ day }} as days_since_{{ day }},
        {% endfor %}
        stretches.stretch - present.week as ahead
    from present
    left join stretches on present.customer_key = stretches.customer_key
),

{% set sums = [
    ('active_days', 'active_days', 'ahead < 0'),
    ('active_days_last_month', 'active_days', 'ahead between -5 and -1'),
    ('active_months', 'is_active_month', 'ahead < 0'),
    ('order_days', 'order_days', 'ahead < 0'),
    ('squared_gaps', 'squared_gaps', 'ahead < 0'),
    ('spend', 'spend', 'ahead < 0'),
    ('spend_last_month', 'spend', 'ahead between -5 and -1'),
    ('revenue', 'revenue', 'ahead < 0'),
    ('active_weeks_ahead', 'active_weeks', 'ahead between 0 and ' ~ (quarter - 1)),
    ('active_months_ahead', 'is_active_month', 'ahead between 0 and ' ~ (quarter - 1)),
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
totals as (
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
        cast(coalesce(max(case when ahead < 0 then largest_order end), 0) as double)
            as largest_order,
        max(case when ahead < 0 then days_since_first_active end) as days_since_first_active,
        min(case when ahead < 0 then days_since_last_active end) as days_since_last_active,
        max(case when ahead < 0 then days_since_first_order end) as days_since_first_order,
        min(case when ahead < 0 then days_since_last_order end) as days_since_last_order
    from paired
    group by customer_key, segment, is_inferred, is_in_forecast, is_sampled, week, seen_weeks
)

-- In order of key, since the fit reads a run of customers at a time.
select
    {% for number in signals %}
        {% for name in ['signal_' ~ number, 'signal_' ~ number ~ '_last_month'] %}
            cast(coalesce(signal_sums.{{ name }}, 0) as double) as {{ name }},
        {% endfor %}
    {% endfor %}
    totals.*
from totals
{% if signals %}
    left join signal_sums
        on totals.customer_key = signal_sums.customer_key and totals.week = signal_sums.week
{% endif %}
order by totals.customer_key
