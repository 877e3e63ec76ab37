{#- The week for which the lists are drawn up again, to tell who is new to them. -#}
{% macro churn_earlier_week() -%}
    {{ return(-4) }}
{%- endmacro %}
