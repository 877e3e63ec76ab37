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
        activity_weeks.week - windows.last_present_week + {{ route_weeks }} as weight
    from windows
    inner join activity_weeks
        on
            windows.customer_key = activity_weeks.customer_key
            and activity_weeks.week between windows.first_route_week and windows.last_present_week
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
        windows.is_lost,
        windows.is_learnt_from,
        windows.weeks,
        '{{ measure }}' as measure,
        {{ attrition.text_literal(name) }} as measure_name,
        cast(coalesce(totals.{{ measure }}_overall, 0) as double) / windows.weeks as overall,
        coalesce(totals.{{ measure }}_baseline, 0) as baseline,
        cast(coalesce(totals.{{ measure }}_recent, 0) as double)
        / (windows.last_weight * (windows.last_weight + 1) / 2) as recent,
        cast(coalesce(totals.{{ measure }}_latest, 0) as double) / 2 as latest
    from windows
    cross join clock
    left join totals on windows.customer_key = totals.customer_key
    {{ 'where clock.has_revenue' if measure == 'spend' }}
    {{ 'union all' if not loop.last }}
{% endfor %}
