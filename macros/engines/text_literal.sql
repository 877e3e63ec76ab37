{# Any text as a SQL string: attrition.text_literal("O'Neil"). #}
{% macro text_literal(text) -%}
    {{ return(adapter.dispatch('text_literal', 'attrition')(text | string)) }}
{%- endmacro %}

{% macro default__text_literal(text) -%}
    '{{ text.replace("'", "''") }}'
{%- endmacro %}

{% macro spark__text_literal(text) -%}
    '{{ text.replace("\\", "\\\\").replace("'", "\\'") }}'
{%- endmacro %}
