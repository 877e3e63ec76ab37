{# A day some billing cycles later. The query must have the columns cycle_months and cycle_days. #}
{% macro add_cycles(day, count) -%}
    ({{ attrition.add_months(day, '((' ~ count ~ ') * cycle_months)') }} + cast(({{ count }}) * cycle_days as integer))
{%- endmacro %}
