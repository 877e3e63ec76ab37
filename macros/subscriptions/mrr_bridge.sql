{# The columns of an MRR bridge, as sums over rows of mrr_movements. #}
{% macro mrr_bridge() -%}
    bool_and(is_complete) as is_complete,
    {%- for name in [
        'mrr', 'previous_mrr', 'new_mrr', 'opening_mrr', 'reactivation_mrr', 'expansion_mrr',
        'contraction_mrr', 'churned_mrr', 'voluntary_churned_mrr', 'failed_payment_churned_mrr', 'mrr_year_ago',
    ] %}
    cast(sum({{ name }}) as double) as {{ name }},
    {%- endfor %}
    {%- for name in ['customers', 'new_customers', 'reactivated_customers', 'churned_customers'] %}
    cast(sum({{ name }}) as bigint) as {{ name }},
    {%- endfor %}
    case when bool_and(is_complete) then sum(churned_customers) / nullif(sum(previous_customers), 0) end
        as customer_churn_rate,
    {%- for kind in ['net', 'gross'] %}
    cast(sum(case when is_year_complete then {{ kind }}_retained_mrr end) as double)
    / nullif(cast(sum(mrr_year_ago) as double), 0) as {{ kind }}_retention_year,
    {%- endfor %}
    bool_and(has_price_history) as has_price_history
{%- endmacro %}
