{# An expression that fails the query with the given text. #}
{% macro raise_error(message) -%}
    {{ return(adapter.dispatch('raise_error', 'attrition')(message)) }}
{%- endmacro %}

{% macro default__raise_error(message) -%}
    error({{ message }})
{%- endmacro %}

{% macro spark__raise_error(message) -%}
    raise_error({{ message }})
{%- endmacro %}
