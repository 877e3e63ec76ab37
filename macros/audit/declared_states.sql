{#
    The (state, class) pairs in attrition_states, written either way round:
    {live: [champion, challenger]} or {champion: live}.
#}
{% macro declared_states() %}
    {% set classes = ['live', 'retired', 'other'] %}
    {% set pairs = [] %}
    {% set declared = var('attrition_states', none) %}
    {% for key, value in (declared.items() if declared is mapping else []) %}
        {% if value is sequence and value is not string %}
            {% for state in value %}
                {% do pairs.append((state, key)) %}
            {% endfor %}
        {% elif key | lower in classes and value | lower not in classes %}
            {% do pairs.append((value, key)) %}
        {% else %}
            {% do pairs.append((key, value)) %}
        {% endif %}
    {% endfor %}
    {{ return(pairs) }}
{% endmacro %}
