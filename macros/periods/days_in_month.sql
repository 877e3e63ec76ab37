{# The days in an average month. #}
{% macro days_in_month() -%}
    30.4375e0
{%- endmacro %}
