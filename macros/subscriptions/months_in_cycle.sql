{# The months that cycle_months and cycle_days come to. A year is 52 weeks, as is usual for MRR. #}
{% macro months_in_cycle() -%}
    (cycle_months + cast(cycle_days as double) * 12 / 364)
{%- endmacro %}
