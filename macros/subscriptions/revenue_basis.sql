{# What the revenue of cohort_customer_periods is, in this segment. #}
{% macro revenue_basis(segment) -%}
    case
        when {{ segment }} in (
            select segments.segment from {{ ref('attrition', 'subscription_segments') }} as segments
            where segments.is_subscription
        ) then 'recurring'
        else 'cash'
    end
{%- endmacro %}
