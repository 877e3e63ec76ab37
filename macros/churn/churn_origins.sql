{#- The weeks at whose start states are worked out: today, four weeks ago to tell who is new to a
    list, and with no churn dates a horizon ago, for the check of the scores. A query with the one
    column `origin`. -#}
{% macro churn_origins() -%}
    select 0 as origin
    union all
    select {{ attrition.churn_earlier_week() }} as origin
    union all
    select -{{ attrition.churn_horizon() }} as origin
    from {{ ref('attrition', 'customer_clock') }}
    where not has_churned_at
{%- endmacro %}
