{#- The fewest customers worth clustering. Python's copy is attrition.churn.routes.fit.FEWEST. -#}
{% macro churn_fewest_for_routes() -%}
    {{ return(50) }}
{%- endmacro %}
