{#- A column's sum over a customer's last `weeks` dense weekly rows, or all of them, never
    counting the current week: churn_trailing_sum('spend', 8). -#}
{% macro churn_trailing_sum(column, weeks='unbounded') -%}
    cast(coalesce(sum({{ column }}) over (
        partition by customer_key order by week rows between {{ weeks }} preceding and 1 preceding
    ), 0) as double)
{%- endmacro %}
