models:
  - name: validation_window_clusters
    description: The clustered customers again, clustered on their last 12 weeks alone.
    config: &in_demo
      schema: "{{ 'internal' if target.profile_name == 'attrition' else 'attrition_internal' }}"
      contract: {enforced: false}
      enabled: >-
        {{ (var('attrition_activity', none) is none and var('attrition_customers', none) is none
        and var('attrition_cohorts', none) is none and var('attrition_predictions', none) is none
        and var('attrition_models', none) is none and var('attrition_ledger', none) is none
        and project_name == 'attrition')
        | as_bool }}
  - name: validation_oracle
    description: One row for each segment, split and protocol, with the oracle's concordance.
    config: *in_demo
  - name: validation_detections
    description: One row for each detector configuration and customer, with the onset it found.
    config: &in_teaching
      schema: "{{ 'internal' if target.profile_name == 'attrition' else 'attrition_internal' }}"
      contract: {enforced: false}
      tags: [teaching]
      enabled: >-
        {{ (var('attrition_activity', none) is none and var('attrition_customers', none) is none
        and var('attrition_cohorts', none) is none and var('attrition_predictions', none) is none
        and var('attrition_models', none) is none and var('attrition_ledger', none) is none
        and project_name == 'attrition'
        and var('attrition_teaching', false) is sameas true) | as_bool }}
  - name: validation_risk_mistakes
    description: The naive classifier's top decile and the scores of the absolute streak, told apart by `kind`.
    config: *in_teaching
