{# What follows the making of a relation. Returns what a materialization must. #}
{% macro finish_in_place(relation) %}
    {% do create_indexes(relation) %}
    {% do run_hooks(post_hooks) %}
    {% if config.get('contract').enforced and config.persist_column_docs() %}
        {# One statement, where persist_docs takes four: the contract has shown that the columns exist. #}
        {% call statement('comments') %}
            comment on {{ relation.type }} {{ relation }} is {{ attrition.text_literal(model.description) }};
            {% for name, column in model.columns.items() %}
                comment on column {{ relation }}.{{ adapter.quote(name) }} is {{ attrition.text_literal(column.description) }};
            {% endfor %}
        {% endcall %}
    {% else %}
        {% do persist_docs(relation, model) %}
    {% endif %}
    {% do adapter.commit() %}
    {% do run_hooks(post_hooks, inside_transaction=false) %}
    {{ return({'relations': [relation]}) }}
{% endmacro %}
