{# The user's name for each of the columns signal_1, signal_2 and so on. #}
{% macro signal_names() %}
    {{ return(attrition.listed_columns('activity', 'signals')) }}
{% endmacro %}
