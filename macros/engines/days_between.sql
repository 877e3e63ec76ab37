{# The days from one date to another. On Spark, dbt's own datediff fails on a null. #}
{% macro days_between(earlier, later) -%}
    {{ return(adapter.dispatch('days_between', 'attrition')(earlier, later)) }}
{%- endmacro %}

{% macro default__days_between(earlier, later) -%}
    (({{ later }}) - ({{ earlier }}))
{%- endmacro %}

{% macro spark__days_between(earlier, later) -%}
    datediff({{ later }}, {{ earlier }})
{%- endmacro %}
