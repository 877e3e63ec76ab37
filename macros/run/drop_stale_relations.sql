{#
    dbt leaves a disabled model's table behind, where it would pass for a result of this build.
    Attrition lists what it builds, and drops only from that list: what is now switched off, once
    a build ends without an error, and demo tables as soon as the inputs are real.
#}
{% macro drop_stale_relations(results) %}
    {% set results = results | selectattr('node.package_name', 'eq', 'attrition') | list if execute %}
    {% if not results or flags.WHICH not in ['build', 'run'] %}
        {{ return('') }}
    {% endif %}
    {% set ours = {} %}
    {% for node in graph.nodes.values() if node.package_name == 'attrition' and node.resource_type == 'model' %}
        {% do ours.update({node.name: node}) %}
    {% endfor %}
    {# A host may since have given one of our old names to a model of its own. #}
    {% set hosts = [] %}
    {% for node in graph.nodes.values() if node.package_name != 'attrition' %}
        {% do hosts.append((node.schema ~ '.' ~ node.alias) | lower) %}
    {% endfor %}
    {% set home = ours['settings'] %}
    {% set register = api.Relation.create(home.database, home.schema, attrition.internal_name('built_relations', home.schema)) %}
    {% do adapter.create_schema(register) %}
    {% do run_query(
        'create table if not exists ' ~ register
        ~ ' (model_name string, schema_name string, relation_name string, is_demo boolean)'
    ) %}

    {% set is_demo = attrition.is_demo() %}
    {% set has_errors = results | selectattr('status', 'eq', 'error') | list %}
    {% set rebuilt = results | selectattr('status', 'eq', 'success') | map(attribute='node.name') | select('in', ours) | list %}
    {% set kept = [] %}
    {% for name, schema, alias, was_demo in run_query('select * from ' ~ register) if name not in rebuilt %}
        {% if (was_demo and not is_demo) or (name not in ours and not has_errors) %}
            {% set stale = adapter.get_relation(home.database, schema, alias) %}
            {% do adapter.drop_relation(stale) if stale and (schema ~ '.' ~ alias) | lower not in hosts %}
        {% else %}
            {% do kept.append([name, schema, alias, was_demo]) %}
        {% endif %}
    {% endfor %}
    {% for name in rebuilt %}
        {% do kept.append([name, ours[name].schema, ours[name].alias, is_demo]) %}
    {% endfor %}

    {% call statement('clear_register') %}truncate table {{ register }}{% endcall %}
    {% if kept %}
        {% call statement('register_relations') %}
            insert into {{ register }} values
            {% for name, schema, alias, was_demo in kept %}
                ('{{ name }}', {{ attrition.text_literal(schema) }}, {{ attrition.text_literal(alias) }}, {{ was_demo }}){{ ',' if not loop.last }}
            {% endfor %}
        {% endcall %}
    {% endif %}
    {% do adapter.commit() %}
    {{ return('') }}
{% endmacro %}
