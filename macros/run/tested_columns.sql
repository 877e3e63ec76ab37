{# The declared columns of our model that a generic test is on. See tested_relation. #}
{% macro tested_columns() %}
    {% set tested = graph.nodes.get('model.attrition.' ~ attrition.tested_name()) if execute %}
    {{ return(tested.columns.values() | list if tested else []) }}
{% endmacro %}
