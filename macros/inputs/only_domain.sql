{# The domain that attrition_only names, or '' for all of them. #}
{% macro only_domain() %}
    {{ return((var('attrition_only', none) or '') | string | trim | lower) }}
{% endmacro %}
