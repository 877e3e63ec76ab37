{# True when no input is configured. #}
{% macro is_demo() %}
    {% for name in ['activity', 'customers', 'cohorts', 'predictions', 'models', 'ledger'] %}
        {% if var('attrition_' ~ name, none) is not none %}
            {{ return(false) }}
        {% endif %}
    {% endfor %}
    {{ return(true) }}
{% endmacro %}
