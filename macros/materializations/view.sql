{# As table.sql, for a view. #}
{% materialization view, adapter='duckdb' %}
    {% if project_name != 'attrition' %}
        {{ return(dbt.materialization_view_duckdb()) }}
    {% endif %}
    {% set relation = this.incorporate(type='view') %}
    {% do run_hooks(pre_hooks, inside_transaction=false) %}
    {% do run_hooks(pre_hooks) %}
    {% do attrition.drop_in_place() %}
    {% call statement('main') %}{{ create_view_as(relation, sql) }}{% endcall %}
    {{ return(attrition.finish_in_place(relation)) }}
{% endmaterialization %}
