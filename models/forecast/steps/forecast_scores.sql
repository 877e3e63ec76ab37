{{ config(enabled=attrition.is_on('forecast')) }}

{% set setting = 'comparison, segment, metric, switch_age, horizon' %}
{% set gains = {'margin': 'absolute_error', 'total_margin': 'error_of_totals'} %}
{% set sums = ['percentage_error', 'error', 'absolute_actual'] + gains.values() | list %}

with fit as (
    select * from {{ ref('attrition', 'forecast_fit') }}
),

by_origin as (
    select
        fit.segment,
        fit.score.comparison,
        fit.score.metric,
        fit.score.method,
        fit.score.route,
        fit.score.switch_age,
        fit.score.window_size,
        fit.score.horizon,
        fit.score.origin_index,
        fit.score.last_index,
        -- A method that compounds over many short periods can miss by any amount.
        {% for name in sums %}
            greatest(least(fit.score.{{ name }}, 1e100), -1e100) as {{ name }},
        {% endfor %}
        cast(fit.score.cells as bigint) as cells,
        cast(fit.score.zero_cells as bigint) as zero_cells,
        fit.score.method in ('floor', 'survival')
        and coalesce(fit.score.route, 'direct') = 'direct' as is_control
    from fit
    where fit.kind = 'score'
),

-- Each method is paired with its control at the same origin.
paired as (
    select
        *,
        {% for name, error in gains.items() %}
            max(case when is_control then {{ error }} end)
                over (partition by {{ setting }}, origin_index)
            - {{ error }} as {{ name }},
        {% endfor %}
        sum(cast(absolute_actual as decimal(38, 10)))
            over (partition by {{ setting }}, method, route) as all_actual
    from by_origin
),

summed as (
    select
        {{ setting }},
        method,
        route,
        window_size,
        {% for name in sums %}
            {{ attrition.ordered_aggregate('sum', name, 'origin_index') }} as {{ name }},
        {% endfor %}
        {% for name in gains %}
            {% set share = name ~ ' / nullif(all_actual, 0)' %}
            {{ attrition.ordered_aggregate('sum', share, 'origin_index') }} as {{ name }},
            {{ attrition.ordered_aggregate('sum', 'power(' ~ share ~ ', 2)', 'origin_index') }}
                as squared_{{ name }},
        {% endfor %}
        count(*) as origins,
        cast(sum(cells) as bigint) as cells,
        cast(sum(zero_cells) as bigint) as excluded_cells
    from paired
    group by {{ setting }}, method, route, window_size
),

spans as (
    select distinct
        {{ setting }},
        origin_index,
        last_index
    from by_origin
),

-- Forecasts that wait on the same periods err together, in proportion to the periods they share.
-- This is the overlap that the test of Diebold and Mariano (1995) allows for.
sharing as (
    select
        {% for name in setting.split(', ') %}
            one.{{ name }},
        {% endfor %}
        sum(one.last_index - one.origin_index) / nullif(sum(greatest(
            least(one.last_index, other.last_index)
            - greatest(one.origin_index, other.origin_index),
            0
        )), 0) as independent_origins
    from spans as one
    inner join spans as other
        on
            one.comparison = other.comparison and one.segment = other.segment
            and one.metric = other.metric
            and one.switch_age is not distinct from other.switch_age
            and one.horizon is not distinct from other.horizon
    group by one.{{ setting.split(', ') | join(', one.') }}
),

tested as (
    select
        summed.*,
        sharing.independent_origins,
        -- The 97.5th percentile of Student's t, with one degree of freedom fewer than origins.
        case summed.origins
            when 3 then 4.303 when 4 then 3.182 when 5 then 2.776 when 6 then 2.571
            when 7 then 2.447 when 8 then 2.365 when 9 then 2.306
        end as critical_t
    from summed
    inner join sharing
        on
            summed.comparison = sharing.comparison and summed.segment = sharing.segment
            and summed.metric = sharing.metric
            and summed.switch_age is not distinct from sharing.switch_age
            and summed.horizon is not distinct from sharing.horizon
)

select
    {{ setting }},
    method,
    route,
    window_size,
    origins,
    cells,
    excluded_cells,
    {% for name in gains %}
        {{ name }},
        coalesce(
            abs({{ name }}) > 1e-6
            and power({{ name }}, 2) * (independent_origins - 1)
            > power(critical_t, 2) * (origins * squared_{{ name }} - power({{ name }}, 2)),
            false
        ) as is_{{ name }}_resolved,
    {% endfor %}
    percentage_error / nullif(cells - excluded_cells, 0) as mape,
    absolute_error / nullif(absolute_actual, 0) as wape,
    error / nullif(absolute_actual, 0) as bias,
    error_of_totals / nullif(absolute_actual, 0) as total_wape
from tested
