{# True when no input is configured. A host project never gets the demo. #}
{% macro is_demo() %}
    {% for name in ['activity', 'customers', 'cohorts', 'predictions', 'models', 'ledger'] %}
        {% if var('attrition_' ~ name, none) is not none %}
            {{ return(false) }}
        {% endif %}
    {% endfor %}
    {{ return(project_name == 'attrition') }}
{% endmacro %}
