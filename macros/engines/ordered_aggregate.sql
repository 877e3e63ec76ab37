{# `sum` or `stddev_samp` of doubles in a fixed order, so that the last bits do not vary by run. #}
{% macro ordered_aggregate(function, value, order_by) -%}
    {{ return(adapter.dispatch('ordered_aggregate', 'attrition')(function, value, order_by)) }}
{%- endmacro %}

{% macro default__ordered_aggregate(function, value, order_by) -%}
    {{ function }}({{ value }} order by {{ order_by }})
{%- endmacro %}
