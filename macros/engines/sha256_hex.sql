{# The SHA-256 of a text expression as lower-case hex: sha256_hex('prev_hash || payload'). #}
{% macro sha256_hex(text) -%}
    {{ return(adapter.dispatch('sha256_hex', 'attrition')(text)) }}
{%- endmacro %}

{% macro default__sha256_hex(text) -%}
    sha256({{ text }})
{%- endmacro %}

{% macro spark__sha256_hex(text) -%}
    sha2({{ text }}, 256)
{%- endmacro %}
