{# The headers listed under one key of an input. The settings model refuses anything but a list. #}
{% macro listed_columns(name, key) %}
    {% set listed = (attrition.input_config(name) or {}).get(key) %}
    {{ return(listed | map('string') | list if listed is sequence and listed is not string else []) }}
{% endmacro %}
