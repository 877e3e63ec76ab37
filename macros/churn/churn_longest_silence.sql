{#- With no churned_at, a customer silent for this many weeks has lapsed whatever their peers
    do. -#}
{% macro churn_longest_silence() -%}
    {{ return(104) }}
{%- endmacro %}
