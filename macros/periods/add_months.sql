{# A date some months later, or the end of that month if it is shorter. #}
{% macro add_months(day, months) -%}
    cast({{ day }} + {{ months }} * interval '1' month as date)
{%- endmacro %}
