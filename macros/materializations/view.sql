{# As table.sql, for a view. #}
{% materialization view, adapter='duckdb' %}
    {% if project_name != 'attrition' %}
        {{ return(dbt.materialization_view_duckdb()) }}
    {% endif %}
    {% set relation = this.incorporate(type='view') %}
    {% set in_transaction = attrition.begin_in_place() %}
    {% do attrition.drop_in_place() %}
    {% call statement('main', auto_begin=in_transaction) -%}
        {{ create_view_as(relation, sql) }}
    {%- endcall %}
    {{ return(attrition.finish_in_place(relation, in_transaction)) }}
{% endmaterialization %}
