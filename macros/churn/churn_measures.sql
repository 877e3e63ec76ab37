{#- The columns of churn_activity_weeks that describe behaviour, each with its name for readers. -#}
{% macro churn_measures() -%}
    {% set measures = {'active_days': 'active days', 'spend': 'spend'} %}
    {% for name in attrition.signal_names() %}
        {% set label = name ~ ' (signal)' if name in ['active days', 'spend'] else name %}
        {% do measures.update({'signal_' ~ loop.index: label}) %}
    {% endfor %}
    {{ return(measures) }}
{%- endmacro %}
