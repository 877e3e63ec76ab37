{# The latest as-of date allowed: a whole period past the last row. The query must join `settings`. #}
{% macro latest_as_of(last_day) -%}
    {%- set months = 'cast(12 / settings.periods_per_year as integer)' -%}
    case settings.grain
        when 'week' then {{ last_day }} + 7
        {#- The second form takes the end of a short month to the end of a long one. #}
        else greatest(
            {{ attrition.add_months(last_day, months) }},
            {{ attrition.add_months(last_day ~ ' + 1', months) }} - 1
        )
    end
{%- endmacro %}
