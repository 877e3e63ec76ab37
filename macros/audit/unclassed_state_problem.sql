{# The message that stops a build on a state with no class: unclassed_state_problem('status'). #}
{% macro unclassed_state_problem(state) -%}
    'The lifecycle state "' || {{ state }} || '" has no class. Declare it as live, retired or '
    || 'other, as in attrition_states: {' || {{ state }} || ': live}.'
{%- endmacro %}
