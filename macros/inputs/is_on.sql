{# Whether a domain has the inputs it needs: config(enabled=attrition.is_on('churn')).
   A teaching comparison has config(enabled=attrition.is_on('teaching'), tags='teaching'). #}
{% macro is_on(domain) %}
    {% set inputs = attrition.input_switches() %}
    {% set given = [] %}
    {% set simulated = [] %}
    {% for name, input in inputs.items() %}
        {% do given.extend(input.turns_on) if var('attrition_' ~ name, none) is not none %}
        {% do simulated.extend(input.turns_on) if 'demo' in input %}
    {% endfor %}
    {% set is_demo = not given and project_name == 'attrition' %}
    {% if domain == 'demo' %}
        {{ return(is_demo) }}
    {% elif domain == 'teaching' %}
        {{ return(is_demo and var('attrition_teaching', false) is sameas true) }}
    {% elif domain not in inputs.values() | sum(attribute='turns_on', start=[]) %}
        {{ exceptions.raise_compiler_error('is_on: there is no domain ' ~ domain) }}
    {% endif %}
    {{ return(domain in (simulated if is_demo else given)) }}
{% endmacro %}
