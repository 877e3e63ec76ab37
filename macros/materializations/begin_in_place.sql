{# Runs the pre-hooks. Returns whether the model takes several statements, and so a transaction. #}
{% macro begin_in_place() %}
    {% do run_hooks(pre_hooks, inside_transaction=false) %}
    {% do run_hooks(pre_hooks) %}
    {{ return(true if (
        load_cached_relation(this) or pre_hooks or post_hooks or config.get('indexes')
        or config.get('contract').enforced or config.persist_relation_docs() or config.persist_column_docs()
    ) else false) }}
{% endmacro %}
