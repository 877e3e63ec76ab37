{# The nearest whole number of billing cycles from one day to another. #}
{% macro cycles_between(earlier, later) -%}
    cast(round({{ attrition.days_between(earlier, later) }} / nullif(30.4375 * cycle_months + cycle_days, 0)) as integer)
{%- endmacro %}
