# The Python models and the seeds, most of which are switched on and off.
# YAML can call no macro, and an anchor holds only within its file, so each rule of
# attrition.is_on() is spelled out here once.
# tests/python/project/test_switches.py holds them to macros/inputs/declared_inputs.sql.
anchors:
  - &demo_is_on >-
    {{ (project_name == 'attrition' and var('attrition_activity', none) is none
    and var('attrition_subscriptions', none) is none and var('attrition_customers', none) is none
    and var('attrition_cohorts', none) is none and var('attrition_predictions', none) is none
    and var('attrition_models', none) is none) | as_bool }}
  - &teaching_is_on >-
    {{ (project_name == 'attrition' and var('attrition_activity', none) is none
    and var('attrition_subscriptions', none) is none and var('attrition_customers', none) is none
    and var('attrition_cohorts', none) is none and var('attrition_predictions', none) is none
    and var('attrition_models', none) is none and var('attrition_teaching', false) is sameas true)
    | as_bool }}
  - &cohorts_is_on >-
    {{ (var('attrition_activity', none) is not none
    or var('attrition_subscriptions', none) is not none or (project_name == 'attrition'
    and var('attrition_customers', none) is none and var('attrition_cohorts', none) is none
    and var('attrition_predictions', none) is none and var('attrition_models', none) is none))
    | as_bool }}
  - &forecast_is_on >-
    {{ (var('attrition_activity', none) is not none
    or var('attrition_subscriptions', none) is not none
    or var('attrition_cohorts', none) is not none or (project_name == 'attrition'
    and var('attrition_customers', none) is none and var('attrition_predictions', none) is none
    and var('attrition_models', none) is none)) | as_bool }}
  - &churn_is_on >-
    {{ (var('attrition_activity', none) is not none
    or var('attrition_subscriptions', none) is not none
    or var('attrition_customers', none) is not none or (project_name == 'attrition'
    and var('attrition_cohorts', none) is none and var('attrition_predictions', none) is none
    and var('attrition_models', none) is none)) | as_bool }}
  - &ledger_is_on >-
    {{ (var('attrition_predictions', none) is not none or var('attrition_models', none) is not none
    or (project_name == 'attrition' and var('attrition_activity', none) is none
    and var('attrition_subscriptions', none) is none and var('attrition_customers', none) is none
    and var('attrition_cohorts', none) is none)) | as_bool }}
  - &triangle_is_on "{{ (var('attrition_cohorts', none) is not none) | as_bool }}"
  # These lie in folders that dbt_project.yml configures for marts.
  - &internal
    schema: >-
      {{ (none if target.type not in ['duckdb', 'attrition_spark']
      else 'internal' if target.profile_name == 'attrition' else 'attrition_internal') | as_native }}
    contract: {enforced: false}

models:
  - name: settings
    description: One row with every variable, checked and with its default. All else descends from it.
  - name: read_activity
    description: &reader >
      Checks every cell of its input. One row has the `query` for the typed rows, which is the body
      of the input's `loaded_` view; any other rows are a copy of an input that had to be parsed.
  - {name: read_subscriptions, description: *reader}
  - {name: read_customers, description: *reader}
  - {name: read_exchange_rates, description: *reader}
  - {name: read_earlier_totals, description: *reader}
  - {name: read_acquisition_cost, description: *reader}
  - {name: read_cohorts, description: *reader, config: {enabled: *triangle_is_on}}
  - {name: read_predictions, description: *reader, config: {enabled: *ledger_is_on}}
  - {name: read_models, description: *reader, config: {enabled: *ledger_is_on}}
  - {name: read_ledger, description: *reader, config: {enabled: *ledger_is_on}}

  - name: demo_activity
    description: Orders, refunds, sessions and tickets of a simulated business.
    config: &in_demo
      enabled: *demo_is_on
  - {name: demo_customers, description: "Its customers, with their churn dates.", config: *in_demo}
  - {name: demo_subscriptions, description: The subscriptions of its segment of members., config: *in_demo}
  - name: demo_truth
    description: >
      Each simulated customer's hidden mechanism, its onset and their true hazard. Only models in
      `validation/` may descend from it.
    config: *in_demo
  - {name: demo_predictions, description: Predictions of a simulated pool of models., config: *in_demo}
  - {name: demo_models, description: The pool's models as they stand., config: *in_demo}
  - {name: demo_ledger, description: The pool's ledger., config: *in_demo}

  - name: subscription_fit
    description: Renewal chances, subscribers' scores, their backtest and the forecast from contracts, told apart by `kind`.
    config:
      <<: *internal
      enabled: *cohorts_is_on

  - name: forecast_fit
    description: >
      Forecasts and backtests for each segment. `kind` names the struct column that a row fills.
    config:
      post_hook: "{{ attrition.stop_on_problem() }}"
      <<: *internal
      enabled: *forecast_is_on

  - name: plan_levers
    description: One row for each scenario, or for each period for which it plans new customers.
    config:
      <<: *internal
      enabled: *forecast_is_on

  - name: churn_fit
    description: Model comparisons, scores, backtest scores and notes for every segment, told apart by `kind`.
    config: &in_churn
      <<: *internal
      enabled: *churn_is_on
  - name: customer_fit
    description: >
      One row for each current buyer: their chance of 13 silent weeks, and their revenue in each coming quarter
      before the forecast sets its level. Rows of week -13 hold the chance as it could have been known then.
    config: *in_churn
  - name: churn_clusters
    description: One row for each customer with 12 whole weeks, in segments with a stable clustering.
    config: *in_churn
  - name: churn_alarms
    description: One row for each alarm of the weekly replay, with the weeks it stood.
    config: *in_churn
  - name: churn_effects
    description: Hazard ratios, tests of proportional hazards and notes for every segment, told apart by `kind`.
    config: *in_churn
  - name: churn_detections
    description: One row for each customer in a segment with activity, with their change points as weeks.
    config: *in_churn

  - name: ledger_payloads
    description: One row for each ledger entry, with the text that its hash should cover.
    config: &in_ledger
      <<: *internal
      enabled: *ledger_is_on
  - name: state_spellings
    description: One row for each way in which the seeds and variables write a state, with its spelling.
    config: *in_ledger
  - name: ledger_checkpoint
    description: The checkpoint that `attrition_ledger` names, in one row; empty if it names none.
    config:
      <<: *in_ledger
      post_hook: "{{ attrition.stop_on_problem() }}"

  - name: validation_window_clusters
    description: The clustered customers again, clustered on their last 12 weeks alone.
    config: &in_validation
      <<: *internal
      enabled: *demo_is_on
  - name: validation_oracle
    description: One row for each segment, split and protocol, with the oracle's concordance.
    config: *in_validation
  - name: validation_detections
    description: One row for each detector configuration and customer, with the onset it found.
    config: &in_teaching
      <<: *internal
      tags: [teaching]
      enabled: *teaching_is_on
  - name: validation_risk_mistakes
    description: The naive classifier's top decile and the scores of the absolute streak, told apart by `kind`.
    config: *in_teaching

seeds:
  - name: forecast_specifications
    description: >
      One row for each candidate forecast. Delete rows to narrow the choice, or add other windows.
    config:
      enabled: *forecast_is_on
      column_types: {window_size: integer, is_floor: boolean}
    data_tests:
      - attrition.sound:
          name: forecast_specifications_are_known
          arguments:
            grain: [specification]
            conditions:
              - basis in ('level', 'survival', 'decay')
              - >-
                estimator in ('mean', 'recency_weighted', 'median', 'pooled', 'latest',
                'exponential', 'power', 'blend')
              - coalesce(window_size, 1) > 0
              - is_floor is not null
    columns:
      - {name: specification, description: The candidate's name.}
      - name: source
        description: Whose readings the estimator uses. A label only; the estimator decides.
      - name: basis
        description: What is forecast, a level, a share of age 0 (survival) or a step (decay).
      - {name: estimator, description: How the readings become one estimate.}
      - name: window_size
        description: How many of the latest cohorts, or own periods, are read. Empty means all.
      - name: is_floor
        description: The candidate that is used until there is evidence, and that wins ties.

  - name: lifecycle_states
    description: The class of each built-in lifecycle state. `attrition_states` adds to it.
    config:
      enabled: *ledger_is_on
      column_types: {lifecycle_status: string, lifecycle_class: string}
    columns:
      - name: lifecycle_status
        description: >
          A state. `born` is where each ledger chain starts; `hard_deleted` stands for a missing
          model row.
      - name: lifecycle_class
        description: "`live`, `retired` or `other`."

  - name: retirement_rules
    description: >
      Candidate rules for the audit to score. A rule removes the models that meet every condition it
      fills in. `attrition_retirement_rules` adds to these.
    config:
      enabled: *ledger_is_on
      column_types: {rule: string, status: string, min_n: integer, below_rate: double, measure: string}
    columns:
      - {name: rule, description: The rule's name.}
      - {name: status, description: A lifecycle status or class that the model must have.}
      - {name: min_n, description: Graded predictions that it must have made.}
      - {name: below_rate, description: What the measure must be under. Empty means the pool's rate.}
      - name: measure
        description: "`rate`, or `upper_bound` of its 95% interval. `below_rate` alone implies `rate`."
