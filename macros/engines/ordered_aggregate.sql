{# `sum` or `stddev_samp` of doubles in a fixed order, so that the last bits do not vary by run. #}
{% macro ordered_aggregate(function, value, order_by) -%}
    {{ return(adapter.dispatch('ordered_aggregate', 'attrition')(function, value, order_by)) }}
{%- endmacro %}

{% macro default__ordered_aggregate(function, value, order_by) -%}
    {{ function }}({{ value }} order by {{ order_by }})
{%- endmacro %}

{% macro spark__ordered_aggregate(function, value, order_by) -%}
    {%- set values = 'filter(transform(array_sort(collect_list(struct(' ~ order_by ~ ' as place, cast('
        ~ value ~ ' as double) as amount))), x -> x.amount), x -> x is not null)' -%}
    {%- set count = 'count(' ~ value ~ ')' -%}
    {%- set total = 'aggregate(' ~ values ~ ', 0d, (so_far, x) -> so_far + x)' -%}
    {%- if function == 'sum' -%}
        case when {{ count }} > 0 then {{ total }} end
    {%- else -%}
        case when {{ count }} > 1 then sqrt(
            aggregate({{ values }}, 0d, (so_far, y) -> so_far + power(y - {{ total }} / {{ count }}, 2))
            / ({{ count }} - 1)
        ) end
    {%- endif -%}
{%- endmacro %}
