{#
    The rules that a table breaks. `grain` names the columns that identify one row each, none of
    them null. No row makes one of the `conditions` false; as in a SQL check, a null does not. No
    double is NaN or infinite. It is one test and not three, since dbt spends longer on starting a
    test than DuckDB does on running it.
#}
{% test sound(model, grain=[], conditions=[]) %}
{% set relation = attrition.tested_relation(model) %}
{% set rules = [] %}
{% for column in attrition.tested_columns() if column.data_type == 'double' %}
    {# NaN compares above infinity. #}
    {% do rules.append('abs(' ~ adapter.quote(column.name) ~ ") < cast('infinity' as double)") %}
{% endfor %}
{% do rules.extend(conditions) %}
{% if grain %}
    select 'one row for each key' as broken_rule, {{ grain | join(', ') }}
    from {{ relation }}
    group by {{ grain | join(', ') }}
    having count(*) > 1 or {{ grain | join(' is null or ') }} is null
{% endif %}
{{ 'union all' if grain and rules }}
{% if rules %}
    select
        case
            {% for rule in rules %}when not ({{ rule }}) then {{ attrition.text_literal(rule) }}
            {% endfor %}
        end as broken_rule
        {% for name in grain %}, {{ name }}{% endfor %}
    from {{ relation }}
    where not ({{ rules | join(') or not (') }})
{% endif %}
{% endtest %}
