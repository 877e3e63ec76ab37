{{ config(enabled=attrition.is_on('churn')) }}

{% set quartiles = {'lower_quartile': 0.25, 'median': 0.5, 'upper_quartile': 0.75} %}

with customers as (
    select
        *,
        case when is_lost then replay_weeks end as warning,
        case when is_lost then hindsight_weeks end as hindsight
    from {{ ref('attrition', 'churn_warnings') }}
    where status != 'no_activity'
),

counted_twice as (
    select
        *,
        route as label
    from customers
    union all
    select
        *,
        'All routes' as label
    from customers
),

routes as (
    select
        segment,
        basis,
        label as route,
        count(case when is_lost then 1 end) as lost,
        count(case when not is_lost then 1 end) as at_risk,
        count(case when is_lost and is_examined then 1 end) as lost_examined,
        count(warning) as warned,
        count(case when is_lost and was_warned_while_present then 1 end) as warned_while_present,
        count(case when warning = 1 then 1 end) as warned_late,
        count(hindsight) as detected,
        count(hindsight_weeks) - count(hindsight) as detected_at_risk,
        count(replay_weeks) - count(warning) as alarmed_at_risk,
        {% for name, share in quartiles.items() %}
            percentile_cont({{ share }}) within group (order by warning) as {{ name }}_warning,
            percentile_cont({{ share }}) within group (order by hindsight) as {{ name }}_hindsight,
        {% endfor %}
        sum(safe_weeks) as safe_weeks,
        sum(false_alarms) as false_alarms,
        sum(false_alarm_weeks) as false_alarm_weeks
    from counted_twice
    group by segment, basis, label
)

select
    segment,
    route,
    basis,
    case when basis = 'inferred' then 'lapse' else 'churn' end as measured_back_from,
    lost,
    at_risk,
    lost_examined,
    warned,
    case when lost_examined > 0 then cast(warned as double) / nullif(lost, 0) end as warned_share,
    case
        when basis = 'inferred' and lost_examined > 0
            then cast(warned_while_present as double) / nullif(lost, 0)
    end as warned_before_silence_share,
    {% for name in quartiles %}
        {{ name }}_warning as {{ name }}_warning_weeks,
    {% endfor %}
    cast(warned_late as double) / nullif(warned, 0) as within_one_week_share,
    cast(false_alarm_weeks as double) / nullif(safe_weeks, 0) as false_alarm_rate,
    52 * cast(false_alarms as double) / nullif(safe_weeks, 0) as false_alarms_per_year,
    cast(alarmed_at_risk as double) / nullif(at_risk, 0) as at_risk_alarmed_share,
    case when lost_examined > 0 then cast(detected as double) / nullif(lost, 0) end
        as hindsight_lost_share,
    {% for name in quartiles %}
        {{ name }}_hindsight as {{ name }}_hindsight_weeks,
    {% endfor %}
    cast(detected_at_risk as double) / nullif(at_risk, 0) as hindsight_at_risk_share
from routes
order by segment, route
