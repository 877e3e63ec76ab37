{#- The shortest history searched for a change. Python's copy is attrition.churn.changes.histories.MINIMUM_WEEKS. -#}
{% macro churn_fewest_weeks() -%}
    {{ return(8) }}
{%- endmacro %}
