{# Retention by customers and by MRR, as sums over rows of subscriber_cohort_cells. #}
{% macro cohort_retention() -%}
    bool_and(is_complete) as is_complete,
    bool_or(is_opening_cohort) as is_opening_cohort,
    cast(sum(cohort_size) as bigint) as cohort_size,
    cast(sum(starting_mrr) as double) as starting_mrr,
    cast(sum(customers) as bigint) as customers,
    cast(sum(mrr) as double) as mrr,
    sum(customers) / nullif(sum(cohort_size), 0) as customer_retention,
    cast(sum(mrr) as double) / nullif(cast(sum(starting_mrr) as double), 0) as mrr_retention
{%- endmacro %}
