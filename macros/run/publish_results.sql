{#
    Publishes the marts after a complete build: every model built, and every data test run and
    passed, but for those that report findings on the user's data. Anything less keeps the last
    good copy. With attrition_only, the build needs to hold no more than that domain's marts and
    their tests. A host project publishes in its own way.
#}
{% macro publish_results(results) %}
    {% if
        not execute or project_name != 'attrition' or target.type != 'duckdb'
        or flags.WHICH not in ['build', 'run', 'retry']
    %}
        {{ return('') }}
    {% endif %}
    {% set statuses = {} %}
    {% for result in results %}
        {% do statuses.update({result.node.unique_id: result.status}) %}
    {% endfor %}
    {% set only = fromyaml(attrition.declared_domains()).get(attrition.only_domain()) %}
    {% set marts = {} %}
    {% for id, node in graph.nodes.items() if node.resource_type == 'model' and node.config.contract.enforced %}
        {% set is_wanted = not only or node.fqn[1] in only.folders + ['run'] or node.name in only.borrows %}
        {% do marts.update({id: attrition.text_literal(node.alias)}) if is_wanted and node.config.enabled %}
    {% endfor %}
    {% set unsound = [] %}
    {% for id, node in graph.nodes.items() if node.resource_type in ['seed', 'model', 'test'] and node.config.enabled %}
        {% set is_needed = not only or id in statuses or id in marts or node.attached_node in marts %}
        {% set is_finding = 'finding' in node.tags and statuses.get(id) == 'fail' %}
        {% set is_inlined = node.config.materialized == 'ephemeral' %}
        {% set is_sound = statuses.get(id) in ['success', 'pass', 'warn'] or is_finding or is_inlined %}
        {% do unsound.append(id) if is_needed and not is_sound %}
    {% endfor %}

    {% set beside_warehouse = modules.re.sub('[^/\\\\]*$', '', target.path) ~ 'results' %}
    {% set folder = env_var('ATTRITION_RESULTS', beside_warehouse) %}
    {% if unsound or invocation_args_dict.get('empty') or invocation_args_dict.get('sample') %}
        {% do log('Nothing was published in ' ~ folder ~ ': that takes a complete `dbt build`.', info=true) %}
        {{ return('') }}
    {% endif %}
    {% set messages = run_query(
        'select unnest(attrition_publish([' ~ marts.values() | sort | join(', ') ~ '], ' ~ attrition.text_literal(folder) ~ '))'
    ) | map('first') | list %}
    {% set problem = messages[0] %}
    {% if problem %}
        {% do run_query('select ' ~ attrition.raise_error(attrition.text_literal(problem))) %}
    {% endif %}
    {% for warning in messages[1:] %}
        {% do exceptions.warn(warning) %}
    {% endfor %}
    {% do log('Published ' ~ marts | length ~ ' tables in ' ~ folder, info=true) %}
    {{ return('') }}
{% endmacro %}
