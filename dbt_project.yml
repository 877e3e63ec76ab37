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

on-run-end:
  - "{{ attrition.drop_stale_relations(results) }}"

# Marts go to the target's schema, and what they are made from to <schema>_internal. Under a host
# project's profile they go to <schema>_attrition and <schema>_attrition_internal.
models:
  attrition:
    +materialized: table
    +schema: &internal "{{ 'internal' if target.profile_name == 'attrition' else 'attrition_internal' }}"
    sources:
      +materialized: view
    inputs:
      +post-hook: "{{ attrition.stop_on_problem() }}"
    cohorts: &marts_and_steps
      +schema: "{{ (none if target.profile_name == 'attrition' else 'attrition') | as_native }}"
      +contract: {enforced: true}
      steps:
        +schema: *internal
        +contract: {enforced: false}
    forecast: *marts_and_steps
    churn: *marts_and_steps
    audit: *marts_and_steps
    ledger: *marts_and_steps
    run: *marts_and_steps
    validation:
      <<: *marts_and_steps
      +tags: [validation]

seeds:
  attrition:
    +schema: *internal
