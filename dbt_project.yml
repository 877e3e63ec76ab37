name: attrition
version: 0.1.0
profile: attrition
require-dbt-version: [">=1.11.0", "<2.0.0"]

# With no input here or in --vars, the build runs on simulated data.
# vars:
#   attrition_activity:
#     path: orders.csv
#     columns: {customer_id: Customer ID, occurred_at: Order Date, revenue: Total}

model-paths: [models, python_models]
clean-targets: [target, logs]

flags:
  send_anonymous_usage_stats: false
  # Logging every query slows a build. For those, pass --log-level-file debug.
  log_level_file: info

on-run-start:
  - "{{ attrition.stop_on_unsupported_adapter() }}"

on-run-end:
  - "{{ attrition.drop_stale_relations(results) }}"
  - "{{ attrition.publish_results(results) }}"

# Marts go to the target's schema, and what they are made from to <schema>_internal. Under a host
# project's profile they go to <schema>_attrition and <schema>_attrition_internal. An adapter that
# cannot build them is asked for no schema, since dbt would create it before the hook above stops it.
models:
  attrition:
    +materialized: table
    +schema: &internal >-
      {{ (none if target.type not in ['duckdb', 'attrition_spark']
      else 'internal' if target.profile_name == 'attrition' else 'attrition_internal') | as_native }}
    sources:
      +materialized: view
    inputs:
      +post-hook: "{{ attrition.stop_on_problem() }}"
    cohorts: &marts_and_steps
      +schema: >-
        {{ (none if target.type not in ['duckdb', 'attrition_spark']
        or target.profile_name == 'attrition' else 'attrition') | as_native }}
      +contract: {enforced: true}
      +persist_docs: {relation: true, columns: true}
      steps:
        +schema: *internal
        +contract: {enforced: false}
        +persist_docs: {relation: false, columns: false}
    subscriptions: *marts_and_steps
    forecast: *marts_and_steps
    plans: *marts_and_steps
    churn: *marts_and_steps
    customers: *marts_and_steps
    audit: *marts_and_steps
    ledger: *marts_and_steps
    run: *marts_and_steps
    validation:
      <<: *marts_and_steps
      +tags: [validation]

data_tests:
  attrition:
    # These report on the user's data: a failure is published, not hidden.
    no_orphan_predictions: &finding {+tags: finding}
    archived_models_have_archived_at: *finding
    ledger_verifies_from_genesis: *finding

# These check Attrition's own SQL on fixed rows, so a build on real input is spared them.
unit_tests:
  attrition:
    +enabled: >-
      {{ (target.profile_name == 'attrition' and not (var('attrition_activity', none)
      or var('attrition_subscriptions', none) or var('attrition_customers', none)
      or var('attrition_cohorts', none) or var('attrition_predictions', none)
      or var('attrition_models', none))) | as_bool }}
    staging:
      # The demo has no triangle, so these can run only beside a real one.
      triangle:
        +enabled: "{{ (target.profile_name == 'attrition') | as_bool }}"

seeds:
  attrition:
    +schema: *internal
