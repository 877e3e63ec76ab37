{# Drops what has the model's name, within the transaction that makes its successor. #}
{% macro drop_in_place() %}
    {% set existing = load_cached_relation(this) %}
    {% if existing %}
        {% call statement('drop') %}drop {{ existing.type }} {{ existing }}{% endcall %}
    {% endif %}
{% endmacro %}
