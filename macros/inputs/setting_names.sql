{#
    The fields of Settings that are not inputs, since dbt gives a variable only by its name.
    A test holds the two together.
#}
{% macro setting_names() %}
    {{ return([
        'only',
        'as_of',
        'grain',
        'horizon',
        'timezone',
        'week_start',
        'currency',
        'billing',
        'max_decay_ratio',
        'forecast_pins',
        'forecast_handovers',
        'scenarios',
        'target',
        'margin',
        'breakdowns',
        'states',
        'eliminated_state',
        'max_retirement_gap',
        'min_predictions',
        'retirement_rules',
        'discount_rate',
        'churn_history_weeks',
        'demo_customers',
        'teaching',
        'churn_sample_weeks',
        'churn_ties',
        'churn_strata',
        'churn_cluster_by',
    ]) }}
{% endmacro %}
