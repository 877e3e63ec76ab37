{# What the revenue of cohort_customer_periods is, from its column is_recurring. #}
{% macro revenue_basis(is_recurring) -%}
    case when {{ is_recurring }} then 'recurring' else 'cash' end
{%- endmacro %}
