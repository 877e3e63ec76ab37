{# An aggregate: the texts joined in order, or '' if there is none. ordered_concat('line', 'id'). #}
{% macro ordered_concat(text, order) -%}
    {{ return(adapter.dispatch('ordered_concat', 'attrition')(text, order)) }}
{%- endmacro %}

{% macro default__ordered_concat(text, order) -%}
    coalesce(string_agg({{ text }}, '' order by {{ order }}), '')
{%- endmacro %}

{% macro spark__ordered_concat(text, order) -%}
    coalesce(listagg({{ text }}, '') within group (order by {{ order }}), '')
{%- endmacro %}
