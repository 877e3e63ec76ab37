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
        {#- The one-element array names the mean, which would be worked out again for each value. #}
        case when {{ count }} > 1 then sqrt(transform(
            array({{ total }} / {{ count }}),
            mean -> aggregate({{ values }}, 0d, (so_far, y) -> so_far + power(y - mean, 2))
        )[0] / ({{ count }} - 1)) end
    {%- endif -%}
{%- endmacro %}
