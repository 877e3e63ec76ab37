{#- What a hazard is of, from a boolean that says no churned_at was given. -#}
{% macro churn_event(is_inferred) -%}
    case when {{ is_inferred }} then 'next activity' else 'churn' end
{%- endmacro %}
