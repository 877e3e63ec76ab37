{{ config(enabled=attrition.is_on('churn')) }}

{% set route_weeks = attrition.churn_route_weeks() %}
{% set shortest_baseline = 8 %}
{% set measures = attrition.churn_measures() %}

with windows as (
    select
        *,
        last_present_week - first_route_week + 1 as weeks,
        -- With no churned_at the last week is active by definition, so it says nothing of a fade.
        {{ route_weeks }} - case when is_inferred then 1 else 0 end as last_weight
    from {{ ref('attrition', 'churn_change_windows') }}
    where last_present_week - first_route_week + 1 >= {{ route_weeks }}
),

activity_weeks as (
    select * from {{ ref('attrition', 'churn_activity_weeks') }}
),

clock as (
    select * from {{ ref('attrition', 'customer_clock') }}
),

-- Weeks count by how busy they were for everyone, so that a quiet season is no fade.
seasons as (
    select
        segment,
        week,
        activity_level,
        sum(cast(activity_level as decimal(28, 9))) over (
            partition by segment order by week rows unbounded preceding
        ) as weeks_so_far
    from {{ ref('attrition', 'churn_seasons') }}
),

recent_seasons as (
    select
        ends.segment,
        ends.week,
        cast(sum(cast(
            seasons.activity_level * (seasons.week - ends.week + {{ route_weeks }})
            as decimal(28, 9)
        )) as double) / sum(seasons.week - ends.week + {{ route_weeks }}) as activity_level
    from seasons as ends
    inner join seasons
        on
            ends.segment = seasons.segment
            and seasons.week between ends.week - {{ route_weeks - 1 }} and ends.week
    group by ends.segment, ends.week
),

placed as (
    select
        windows.customer_key,
        windows.last_weight,
        {% for measure in measures %}
            activity_weeks.{{ measure }},
            sum(activity_weeks.{{ measure }}) over in_order as {{ measure }}_so_far,
        {% endfor %}
        greatest(windows.weeks - {{ route_weeks }}, {{ shortest_baseline }}) as baseline_weeks,
        activity_weeks.week - windows.first_route_week + 1 as position,
        coalesce(
            cast(seasons.weeks_so_far - starts.weeks_so_far as double)
            / (activity_weeks.week - windows.first_route_week + 1), 1
        ) as season_so_far,
        activity_weeks.week - windows.last_present_week + {{ route_weeks }} as weight
    from windows
    inner join activity_weeks
        on
            windows.customer_key = activity_weeks.customer_key
            and activity_weeks.week between windows.first_route_week and windows.last_present_week
    left join seasons
        on windows.segment = seasons.segment and activity_weeks.week = seasons.week
    left join seasons as starts
        on windows.segment = starts.segment and windows.first_route_week - 1 = starts.week
    window in_order as (
        partition by windows.customer_key order by activity_weeks.week rows unbounded preceding
    )
),

totals as (
    select
        {% for measure in measures %}
            sum({{ measure }}) as {{ measure }}_overall,
            -- The best average from the start, since a long fade drags a plain one down with it.
            max(
                case
                    when position <= baseline_weeks
                        then
                            cast({{ measure }}_so_far as double)
                            / greatest(position, {{ shortest_baseline }})
                            / greatest(season_so_far, 1)
                end
            ) as {{ measure }}_baseline,
            sum(case when weight between 1 and last_weight then {{ measure }} * weight end)
                as {{ measure }}_recent,
            sum(case when weight >= {{ route_weeks - 1 }} then {{ measure }} end)
                as {{ measure }}_latest,
        {% endfor %}
        customer_key
    from placed
    group by customer_key
)

{% for measure, name in measures.items() %}
    select
        windows.segment,
        windows.customer_key,
        windows.is_inferred,
        windows.is_lost,
        windows.is_learnt_from,
        windows.weeks,
        '{{ measure }}' as measure,
        {{ attrition.text_literal(name) }} as measure_name,
        cast(coalesce(totals.{{ measure }}_overall, 0) as double) / windows.weeks as overall,
        coalesce(totals.{{ measure }}_baseline, 0) as baseline,
        cast(coalesce(totals.{{ measure }}_recent, 0) as double)
        / (windows.last_weight * (windows.last_weight + 1) / 2)
        / least(coalesce(recent_seasons.activity_level, 1), 1) as recent,
        cast(coalesce(totals.{{ measure }}_latest, 0) as double) / 2 as latest
    from windows
    cross join clock
    left join totals on windows.customer_key = totals.customer_key
    left join recent_seasons
        on
            windows.segment = recent_seasons.segment
            and windows.last_present_week = recent_seasons.week
    {{ 'where clock.has_revenue' if measure == 'spend' }}
    {{ 'union all' if not loop.last }}
{% endfor %}
