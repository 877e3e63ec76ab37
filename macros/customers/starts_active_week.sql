{#- Whether a row of customer_days is its week's first active day: its gap then reaches back past
    the week's start. Counting these is quicker than counting distinct weeks. -#}
{% macro starts_active_week() -%}
    is_active and coalesce(day - gap_days <= 7 * week, true)
{%- endmacro %}
