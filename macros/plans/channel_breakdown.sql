{# The column that says which channel of a file of spend brought each customer, or none. #}
{% macro channel_breakdown(listed) %}
    {% set spend = attrition.input_config('acquisition_cost') %}
    {% if spend is none or spend.get('path') is number %}
        {{ return(none) }}
    {% elif spend.get('by') is not none %}
        {{ return(spend.by | string) }}
    {% endif %}
    {% for name in listed + attrition.listed_columns('customers', 'attributes') if name | lower == 'channel' %}
        {{ return(name) }}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}
