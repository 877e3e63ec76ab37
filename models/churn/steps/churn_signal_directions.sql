{{ config(enabled=attrition.is_on('churn')) }}

-- Whether a rise in a signal is good or bad is learnt, not guessed from its name: compare lost
-- customers' last weeks with their own mean.
with levels as (
    select * from {{ ref('attrition', 'churn_route_levels') }}
    where is_lost
),

windows as (
    select * from {{ ref('attrition', 'churn_change_windows') }}
),

paired as (
    select
        signals.*,
        active_days.overall as overall_days,
        coalesce(active_days.latest / nullif(active_days.overall, 0), 1) as latest_activity,
        coalesce(active_days.recent / nullif(active_days.overall, 0), 1) as recent_activity
    from levels as signals
    inner join levels as active_days
        on signals.customer_key = active_days.customer_key and active_days.measure = 'active_days'
    where signals.measure not in ('active_days', 'spend')
),

-- Every signal moves with activity, so a change of its own has to outrun activity's.
changes as (
    select
        *,
        latest - overall * greatest(latest_activity, 1) as rise,
        overall * least(recent_activity, 1) - recent as fall,
        overall - recent as any_fall
    from paired
),

effects as (
    select
        segment,
        measure,
        measure_name,
        -- Three standard errors, and large enough to be worth the noise that a signal adds.
        greatest(3 / sqrt(count(*)), 0.15) as least_effect,
        {% for change in ['rise', 'fall', 'any_fall'] %}
            avg({{ change }})
            / nullif(greatest(stddev_pop({{ change }}), avg(abs(overall)) / 100), 0)
                as {{ change }},
        {% endfor %}
        min(overall) >= 0
        and min(overall) < max(overall)
        and min(overall_days) < max(overall_days)
        and covar_pop(sqrt(abs(overall)), sqrt(overall_days))
        > 0.8 * stddev_pop(sqrt(abs(overall))) * stddev_pop(sqrt(overall_days)) as mirrors_activity
    from changes
    group by segment, measure, measure_name
    having count(*) >= 10 and max(abs(overall)) > 0
)

select
    segment,
    measure,
    measure_name,
    mirrors_activity,
    case
        when rise > greatest(least_effect, fall) then 1
        when fall > least_effect or (mirrors_activity and any_fall > least_effect) then -1
        else 0
    end as direction
from effects
union all
select distinct
    segment,
    'active_days' as measure,
    'active days' as measure_name,
    true as mirrors_activity,
    -1 as direction
from windows
{% for measure, name in {'spend': 'spend', 'order_size': 'order size'}.items() %}
    union all
    select distinct
        windows.segment,
        '{{ measure }}' as measure,
        '{{ name }}' as measure_name,
        false as mirrors_activity,
        -1 as direction
    from windows
    cross join {{ ref('attrition', 'customer_clock') }} as clock
    where clock.has_revenue
{% endfor %}
