{# The logarithm of the gamma function, for a positive argument. #}
{% macro log_gamma(value) -%}
    {{ return(adapter.dispatch('log_gamma', 'attrition')(value)) }}
{%- endmacro %}

{% macro default__log_gamma(value) -%}
    lgamma({{ value }})
{%- endmacro %}
