{#
    The variables for the settings model to check: the known ones that are set, as dbt resolves them,
    and any unknown one in --vars. That model itself looks for unknown ones in dbt_project.yml.
#}
{% macro given_variables() %}
    {% set inputs = attrition.input_switches() %}
    {% set given = {} %}
    {# A misplaced key must stop the build, not start the demo. #}
    {% for name, value in (invocation_args_dict.get('vars') or {}).items() %}
        {% do given.update({name: value}) if (name | string).startswith('attrition_') or attrition.is_demo() %}
    {% endfor %}
    {% for name in inputs | list + attrition.setting_names() if var('attrition_' ~ name, none) is not none %}
        {% do given.update({'attrition_' ~ name: var('attrition_' ~ name)}) %}
    {% endfor %}
    {# An input that turns nothing on must stop the build if it is alone, not join the demo. #}
    {% for name in inputs if given.get('attrition_' ~ name) is not none and given['attrition_' ~ name] is not number %}
        {{ return(given) }}
    {% endfor %}
    {% for name, input in inputs.items() if 'demo' in input and attrition.is_demo() %}
        {% do given.update({'attrition_' ~ name: input.demo}) %}
    {% endfor %}
    {# The demo asks these questions, so that their tables have something to show. #}
    {% set examples = {'target': {'revenue': 2200000}, 'acquisition_cost': 150, 'margin': 0.5} %}
    {% for name, example in examples.items() if attrition.is_demo() %}
        {% do given.setdefault('attrition_' ~ name, example) %}
    {% endfor %}
    {{ return(given) }}
{% endmacro %}
