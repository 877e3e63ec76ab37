{# The declared columns of our model that a generic test is on. See tested_relation. #}
{% macro tested_columns() %}
    {% set name = model.test_metadata.kwargs.model.split("'")[1] if execute %}
    {% set tested = graph.nodes.get('model.attrition.' ~ name) if execute %}
    {{ return(tested.columns.values() | list if tested else []) }}
{% endmacro %}
