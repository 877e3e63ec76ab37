{#- The last weeks that a route describes. Anyone lost sooner took the early-life route. -#}
{% macro churn_route_weeks() -%}
    {{ return(12) }}
{%- endmacro %}
