{#- What routes and warnings are measured back from, given the `basis` label. -#}
{% macro churn_endpoint(basis) -%}
    case when {{ basis }} = 'inferred' then 'last activity' else 'churn' end
{%- endmacro %}
