{# The rows of an input that is a dbt relation. Its reader opens any other kind itself. #}
{% macro select_input_relation(name) %}
    {%- set given = attrition.input_config(name) or {} -%}
    {%- set source_parts = given.source.split('.', 1) if given.source is string else given.source -%}
    {%- if attrition.is_demo() and given -%}
        select * from {{ ref('attrition', given.ref) }}
    {%- elif given.ref is string -%}
        select * from {{ ref(given.ref) }}
    {%- elif source_parts is sequence and source_parts | length == 2 -%}
        select * from {{ source(source_parts[0], source_parts[1]) }}
    {%- else -%}
        select true as is_not_a_relation
    {%- endif -%}
{% endmacro %}
