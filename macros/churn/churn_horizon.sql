{#- The weeks a score looks ahead. Python's copy is attrition.churn.panel.HORIZON_WEEKS. -#}
{% macro churn_horizon() -%}
    {{ return(13) }}
{%- endmacro %}
