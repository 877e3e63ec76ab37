{# The name in a generic test's `model` argument, which the manifest has as get_where_subquery(ref('name')). #}
{% macro tested_name() %}
    {{ return(model.test_metadata.kwargs.model.split("'")[1]) }}
{% endmacro %}
