{#
    Builds a table under its own name. dbt builds under another, renames, and drops a backup, which
    for a small model takes longer than its SQL. On DuckDB a transaction does the same job: if
    anything fails, the old table stays.

    A host project gets dbt's own materializations, unless it lets packages override them. Its SQL
    models are then handed back; dbt does not allow that for a Python model.
#}
{% materialization table, adapter='duckdb', supported_languages=['sql', 'python'] %}
    {% if project_name != 'attrition' and model.language == 'sql' %}
        {{ return(dbt.materialization_table_duckdb()) }}
    {% endif %}
    {% set relation = this.incorporate(type='table') %}
    {% do run_hooks(pre_hooks, inside_transaction=false) %}
    {% do run_hooks(pre_hooks) %}
    {% if model.language == 'sql' %}
        {% do attrition.drop_in_place() %}
        {% call statement('main') %}
            {% if config.get('contract').enforced and not attrition.is_demo() %}
                {# The table has the contract's types. That our SQL needs no cast is checked on the demo. #}
                create table {{ relation }} {{ get_table_columns_and_constraints() }};
                insert into {{ relation }} {{ get_select_subquery(compiled_code) }}
            {% else %}
                {{ create_table_as(false, relation, compiled_code) }}
            {% endif %}
        {% endcall %}
    {% else %}
        {# Python writes through a connection of its own, which no transaction of ours can undo. #}
        {% set built = make_intermediate_relation(relation) %}
        {% do drop_relation_if_exists(load_cached_relation(built)) %}
        {% call statement('main', language='python') -%}
            {{ create_table_as(false, built, compiled_code, 'python') }}
        {%- endcall %}
        {% do attrition.drop_in_place() %}
        {% call statement('rename') %}alter table {{ built }} rename to {{ adapter.quote(this.identifier) }}{% endcall %}
    {% endif %}
    {{ return(attrition.finish_in_place(relation)) }}
{% endmaterialization %}
