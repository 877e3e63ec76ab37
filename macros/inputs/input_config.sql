{# The keys of one input, or none if it is absent. The demo is an input like any other. #}
{% macro input_config(name) %}
    {% if attrition.is_demo() %}
        {{ return(attrition.input_switches()[name].get('demo')) }}
    {% endif %}
    {% set given = var('attrition_' ~ name, none) %}
    {{ return(given if given is none or given is mapping else {'path': given}) }}
{% endmacro %}
