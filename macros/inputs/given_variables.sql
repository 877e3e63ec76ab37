{# Every attrition_ variable that is set, known or not, for the settings model to check. #}
{% macro given_variables() %}
    {% set project_vars = adapter.config.vars.to_dict() %}
    {% set given = {} %}
    {% for scope in [project_vars, project_vars.get('attrition') or {}, adapter.config.cli_vars] %}
        {% for name in scope if name.startswith('attrition_') %}
            {% do given.update({name: var(name, none)}) %}
        {% endfor %}
    {% endfor %}
    {# A misplaced key must stop the build, not start the demo. #}
    {% for name, value in adapter.config.cli_vars.items() if attrition.is_demo() and name not in given %}
        {% do given.update({name: value}) %}
    {% endfor %}
    {% for name in ['activity', 'customers', 'predictions', 'models', 'ledger'] if attrition.is_demo() %}
        {% do given.update({'attrition_' ~ name: attrition.input_config(name)}) %}
    {% endfor %}
    {{ return(given) }}
{% endmacro %}
