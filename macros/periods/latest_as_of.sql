{# The latest as-of date allowed: a whole period past the last row. The query must join `settings`. #}
{% macro latest_as_of(last_day) -%}
    {%- set months = 'cast(12 / settings.periods_per_year as integer)' -%}
    {%- set next_day = dbt.dateadd('day', 1, last_day) -%}
    cast(case settings.grain
        when 'week' then {{ dbt.dateadd('day', 7, last_day) }}
        {#- The second form takes the end of a short month to the end of a long one. #}
        else greatest(
            {{ dbt.dateadd('month', months, last_day) }},
            {{ dbt.dateadd('day', -1, dbt.dateadd('month', months, next_day)) }}
        )
    end as date)
{%- endmacro %}
