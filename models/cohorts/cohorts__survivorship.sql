{{ config(enabled=attrition.is_on('churn')) }}

{% set month = attrition.days_in_month() %}
{# Without a limit, a few old customers who have not yet left would be projected for ever. #}
{% set longest_months = 120 %}
{# With fewer left to watch, one departure or one order moves the estimate too far. #}
{% set fewest_watched = 50 %}
{% set fewest_leavers = 10 %}
{# A lifetime that is more projected than this, against what was seen, is mostly assumption. #}
{% set most_projected = 2 %}
{# Each common method is some customers' days, over a count of customers. #}
{% set groups = {
    'current': ('not has_left', 'case when not has_left then days_lived end'),
    'leavers': ('has_left', 'case when has_left then days_lived end'),
    'last_year': ('is_known_leaver and left_on > year_before', 'days_in_last_year'),
} %}

with lives as (
    select
        *,
        known_until - 365 as year_before
    from {{ ref('attrition', 'cohort_lives') }}
),

payments as (
    select
        segment,
        customer_id,
        occurred_on,
        revenue
    from {{ ref('attrition', 'stg_activity') }}
    where revenue != 0
    union all
    select
        cycles.segment,
        cycles.customer_id,
        cycles.starts_on as occurred_on,
        cycles.billed as revenue
    from {{ ref('attrition', 'subscription_cycles') }} as cycles
    inner join {{ ref('attrition', 'subscription_segments') }} as segments
        on cycles.segment = segments.segment and segments.is_revenue_scheduled
    where cycles.billed > 0
),

placed as (
    select
        lives.*,
        -- A refund after a customer has left counts on their last day.
        least(
            greatest({{ attrition.days_between('lives.started_on', 'payments.occurred_on') }}, 0),
            lives.days_known
        ) as day,
        payments.occurred_on,
        payments.revenue
    from payments
    inner join lives
        on
            payments.segment = lives.segment
            and payments.customer_id = lives.customer_id
            and coalesce(payments.occurred_on >= lives.owns_from, true)
            and coalesce(payments.occurred_on < lives.owns_until, true)
),

takings as (
    select
        segment,
        {% for name, rows in {
            'current_revenue': 'not has_left',
            'leavers_revenue': 'has_left',
            'last_year_revenue': 'occurred_on between year_before + 1 and known_until',
            'revenue': 'occurred_on <= known_until',
        }.items() %}
            cast(sum(case when {{ rows }} then revenue else 0 end) as double)
                as {{ name }},
        {% endfor %}
        day
    from placed
    group by segment, day
),

events as (
    select
        segment,
        days_known as day,
        1 as ended,
        case when is_known_leaver then 1 else 0 end as leavers,
        daily_revenue,
        null as revenue
    from lives
    union all
    select
        segment,
        day,
        0 as ended,
        0 as leavers,
        null as daily_revenue,
        revenue
    from takings
),

days as (
    select
        segment,
        day,
        day - lag(day, 1, 0) over (partition by segment order by day) as days_since,
        sum(leavers) as leavers,
        sum(revenue) as paid,
        {{ attrition.exact_sum(
            attrition.exact_sum('daily_revenue'), '(partition by segment order by day desc)'
        ) }} as paid_daily,
        sum(sum(ended)) over (partition by segment order by day desc) as watched,
        sum(sum(ended)) over (partition by segment) as customers
    from events
    where day >= 0
    group by segment, day
),

curves as (
    select
        *,
        {{ attrition.share_remaining('leavers', 'watched', 'segment', 'day') }} as share_after,
        max(case when watched >= least({{ fewest_watched }}, customers / 10) then day end)
            over (partition by segment) as last_day
    from days
),

stepped as (
    select
        *,
        lag(share_after, 1, 1) over (partition by segment order by day) as share_before,
        day <= last_day as is_followed,
        coalesce(paid, paid_daily * days_since) as revenue,
        greatest(least(days_since, day - last_day / 2), 0) * watched as later_days
    from curves
),

-- The area under the Kaplan-Meier curve, and each day's revenue weighted by it (Lin's
-- estimator). The later half of the lives gives the rates that carry them on.
followed as (
    select
        segment,
        customers,
        last_day,
        sum(leavers) as leavers,
        min(case when is_followed then share_after end) as share_left,
        {% for name, amount in {
            'days': 'case when is_followed then share_before * days_since end',
            'value': 'case when is_followed then share_before * revenue / nullif(watched, 0) end',
        }.items() %}
            {{ attrition.exact_sum(amount) }} as {{ name }},
        {% endfor %}
        {% for name in ['leavers', 'revenue'] %}
            {{ attrition.exact_sum('case when later_days > 0 then ' ~ name ~ ' end') }}
            / nullif({{ attrition.exact_sum('later_days') }}, 0) as daily_{{ name }},
        {% endfor %}
        greatest({{ longest_months }} * {{ month }} - last_day, 0) as days_to_limit
    from stepped
    group by segment, customers, last_day
),

projected as (
    select
        *,
        share_left * coalesce(
            (1 - exp(-daily_leavers * days_to_limit)) / nullif(daily_leavers, 0), days_to_limit
        ) as days_to_come
    from followed
    where leavers >= {{ fewest_leavers }} and last_day > 0
),

timed as (
    select
        *,
        case
            when year_before is not null
                then greatest(
                    days_known
                    - greatest({{ attrition.days_between('started_on', 'year_before') }}, 0),
                    0
                )
        end as days_in_last_year
    from lives
),

counts as (
    select
        {% for name, (counted, days) in groups.items() %}
            count(case when {{ counted }} then 1 end) as {{ name }}_count,
            sum({{ days }}) as {{ name }}_days,
            {{ attrition.exact_sum('daily_revenue * ' ~ days) }}
                as {{ name }}_revenue,
        {% endfor %}
        segment
    from timed
    group by segment
),

totals as (
    select
        {% for name in groups %}
            {{ attrition.exact_sum(name ~ '_revenue') }}
                as {{ name }}_revenue,
        {% endfor %}
        segment
    from takings
    group by segment
),

methods as (
    select
        segment,
        'all_cohorts' as method,
        customers,
        case when days_to_come <= {{ most_projected }} * days then days + days_to_come end as days,
        case
            when days_to_come <= {{ most_projected }} * days
                then value + days_to_come * coalesce(daily_revenue, 0)
        end as value
    from projected
    {% for name, method in {
        'current': 'current_only', 'leavers': 'leavers_only', 'last_year': 'one_over_churn'
    }.items() %}
        union all
        select
            counts.segment,
            '{{ method }}' as method,
            counts.{{ name }}_count as customers,
            counts.{{ name }}_days / nullif(counts.{{ name }}_count, 0) as days,
            coalesce(totals.{{ name }}_revenue, counts.{{ name }}_revenue)
            / nullif(counts.{{ name }}_count, 0) as value
        from counts
        left join totals on counts.segment = totals.segment
    {% endfor %}
),

compared as (
    select
        methods.segment,
        methods.method,
        cast(methods.customers as bigint) as customers,
        methods.days / {{ month }} as lifetime_months,
        methods.value as lifetime_value,
        case when methods.method = 'all_cohorts' then projected.last_day / {{ month }} end
            as months_followed,
        case when methods.method = 'all_cohorts' then projected.days / {{ month }} end
            as observed_lifetime_months,
        case when methods.method = 'all_cohorts' then projected.value end
            as observed_lifetime_value
    from methods
    inner join projected on methods.segment = projected.segment
    where methods.customers > 0
)

select
    segment,
    method,
    customers,
    {% for figure, gap in [('lifetime_months', 'lifetime_gap'), ('lifetime_value', 'value_gap')] %}
        {{ figure }},
        {{ figure }} / nullif(
            max(case when method = 'all_cohorts' then {{ figure }} end) over (partition by segment),
            0
        ) - 1 as {{ gap }},
    {% endfor %}
    months_followed,
    observed_lifetime_months,
    observed_lifetime_value
from compared
order by segment, method
