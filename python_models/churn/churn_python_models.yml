models:
  - name: churn_fit
    description: Model comparisons, scores, backtest scores and notes for every segment, told apart by `kind`.
    config: &in_churn
      schema: "{{ 'internal' if target.profile_name == 'attrition' else 'attrition_internal' }}"
      contract: {enforced: false}
      enabled: >-
        {{ (var('attrition_activity', none) is not none or var('attrition_customers', none) is not none
        or (var('attrition_cohorts', none) is none and var('attrition_predictions', none) is none
        and var('attrition_models', none) is none and var('attrition_ledger', none) is none
        and project_name == 'attrition'))
        | as_bool }}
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
