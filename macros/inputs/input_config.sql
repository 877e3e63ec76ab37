{# The keys of one input, or none if it is absent. The demo is an input like any other. #}
{% macro input_config(name) %}
    {% if attrition.is_demo() %}
        {{ return({
            'activity': {'ref': 'demo_activity', 'signals': ['sessions', 'support_tickets', 'discount']},
            'customers': {'ref': 'demo_customers', 'attributes': ['channel', 'seats']},
            'predictions': {'ref': 'demo_predictions'},
            'models': {'ref': 'demo_models'},
            'ledger': {'ref': 'demo_ledger'},
        }.get(name)) }}
    {% endif %}
    {% set given = var('attrition_' ~ name, none) %}
    {{ return(given if given is none or given is mapping else {'path': given}) }}
{% endmacro %}
