{# Whether a domain has the inputs it needs: config(enabled=attrition.is_on('churn')).
   A teaching comparison has config(enabled=attrition.is_on('teaching'), tags='teaching'). #}
{% macro is_on(domain) %}
    {% if domain == 'demo' %}
        {{ return(attrition.is_demo()) }}
    {% endif %}
    {% if domain == 'teaching' %}
        {{ return(attrition.is_demo() and var('attrition_teaching', false) is sameas true) }}
    {% endif %}
    {% set inputs = {
        'cohorts': ['activity'],
        'triangle': ['cohorts'],
        'forecast': ['activity', 'cohorts'],
        'periods': ['activity', 'customers', 'cohorts'],
        'churn': ['activity', 'customers'],
        'audit': ['predictions'],
        'ledger': ['predictions', 'models'],
    } %}
    {% if domain not in inputs %}
        {{ exceptions.raise_compiler_error('is_on: there is no domain ' ~ domain) }}
    {% endif %}
    {% for name in inputs[domain] if attrition.input_config(name) is not none %}
        {{ return(true) }}
    {% endfor %}
    {{ return(false) }}
{% endmacro %}
