{#
    A row's own segment, else the one that the other input lends it. The query must join
    `customer_clock` as `clock`. Beside named segments, `all` would be taken for their total.
#}
{% macro segment_name(own, lent) -%}
    coalesce({{ own }}, {{ lent }}, case
        when clock.activity_has_segment or clock.customers_have_segment then '(none)' else 'all'
    end)
{%- endmacro %}
