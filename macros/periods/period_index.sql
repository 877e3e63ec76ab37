{# The number of the period that holds a day. The query must join the model `settings`. #}
{% macro period_index(day) -%}
    cast(case settings.grain
        {#- 1970-01-05 was a Monday. #}
        when 'week' then floor(({{ attrition.days_between("date '1970-01-05'", day) }} - settings.week_start_offset) / 7)
        else floor((12 * year({{ day }}) + month({{ day }}) - 1) * settings.periods_per_year / 12)
    end as integer)
{%- endmacro %}
