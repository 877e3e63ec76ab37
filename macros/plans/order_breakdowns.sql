{# The user's name for each of the activity's columns breakdown_1, breakdown_2 and so on, as Settings.order_breakdowns has them. #}
{% macro order_breakdowns() %}
    {% set elsewhere = attrition.listed_columns('customers', 'attributes')
        + (['plan'] if attrition.input_config('subscriptions') else []) %}
    {{ return(attrition.breakdown_names() | reject('in', elsewhere) | list) }}
{% endmacro %}
