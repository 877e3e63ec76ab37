{# The metric that cohorts have for a metric of the totals. Revenue with no customer is in no cohort. #}
{% macro cohort_metric(metric) -%}
    case when {{ metric }} = 'total_revenue' then 'revenue' else {{ metric }} end
{%- endmacro %}
