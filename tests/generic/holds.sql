{# No row makes a condition false. As in a SQL check constraint, a null does not. #}
{% test holds(model, conditions) %}
{% set model = attrition.tested_relation(model) %}
{% for condition in conditions %}
    select {{ attrition.text_literal(condition) }} as broken_condition, * from {{ model }} where not ({{ condition }})
    {{ 'union all' if not loop.last }}
{% endfor %}
{% endtest %}
