{# The columns that customers are grouped by: those listed, or else their attributes and plan, and the channel of any spend. #}
{% macro breakdown_names() %}
    {% set given = var('attrition_breakdowns', none) %}
    {% set usual = attrition.listed_columns('customers', 'attributes')
        + (['plan'] if attrition.input_config('subscriptions') else []) %}
    {% set names = usual | unique(case_sensitive=true) | list if given is none
        else (given if given is sequence and given is not string else [given]) | map('string') | list %}
    {% set channel = attrition.channel_breakdown(names) %}
    {{ return(names + ([] if channel is none or channel in names else [channel])) }}
{% endmacro %}
