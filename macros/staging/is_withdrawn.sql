{# Whether a row's `not_kept_for` undoes a sale. A copy that was pending or failed only came first. #}
{% macro is_withdrawn(not_kept_for) -%}
    {{ attrition.matches_telling(not_kept_for, fromyaml(attrition.telling_columns()).withdrawn) }}
{%- endmacro %}
