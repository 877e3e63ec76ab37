{# Whether a row of stg_activity, as `activity`, tells of use and is not just a bill or a refund. #}
{% macro is_usage() -%}
    (activity.revenue = 0 and not activity.is_refund
    {%- for _ in attrition.signal_names() %} or activity.signal_{{ loop.index }} != 0{% endfor -%})
{%- endmacro %}
