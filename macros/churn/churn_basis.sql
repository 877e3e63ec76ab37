{#- The label every churn mart carries, from a boolean that says no churned_at was given. -#}
{% macro churn_basis(is_inferred) -%}
    case when {{ is_inferred }} then 'inferred' else 'observed' end
{%- endmacro %}
