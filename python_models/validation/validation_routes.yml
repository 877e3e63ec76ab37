models:
  - name: validation_window_clusters
    description: The clustered customers again, clustered on their last 12 weeks alone.
    config:
      schema: "{{ 'internal' if target.profile_name == 'attrition' else 'attrition_internal' }}"
      contract: {enforced: false}
      enabled: >-
        {{ (var('attrition_activity', none) is none and var('attrition_customers', none) is none
        and var('attrition_cohorts', none) is none and var('attrition_predictions', none) is none
        and var('attrition_models', none) is none and var('attrition_ledger', none) is none
        and project_name == 'attrition')
        | as_bool }}
  - name: validation_detections
    description: One row for each detector configuration and customer, with the onset it found.
    config:
      schema: "{{ 'internal' if target.profile_name == 'attrition' else 'attrition_internal' }}"
      contract: {enforced: false}
      tags: [teaching]
      enabled: >-
        {{ (var('attrition_activity', none) is none and var('attrition_customers', none) is none
        and var('attrition_cohorts', none) is none and var('attrition_predictions', none) is none
        and var('attrition_models', none) is none and var('attrition_ledger', none) is none
        and project_name == 'attrition'
        and var('attrition_teaching', false) is sameas true) | as_bool }}
