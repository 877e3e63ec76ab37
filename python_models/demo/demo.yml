models:
  - name: demo_activity
    description: Orders, refunds, sessions and tickets of a simulated business.
    config: &in_demo
      enabled: >-
        {{ (var('attrition_activity', none) is none and var('attrition_customers', none) is none
        and var('attrition_cohorts', none) is none and var('attrition_predictions', none) is none
        and var('attrition_models', none) is none and var('attrition_ledger', none) is none
        and project_name == 'attrition')
        | as_bool }}
  - {name: demo_customers, description: "Its customers, with their churn dates.", config: *in_demo}
  - name: demo_truth
    description: >
      Each simulated customer's hidden mechanism, its onset and their true hazard. Only models in
      `validation/` may descend from it.
    config: *in_demo
  - {name: demo_predictions, description: Predictions of a simulated pool of models., config: *in_demo}
  - {name: demo_models, description: The pool's models as they stand., config: *in_demo}
  - {name: demo_ledger, description: The pool's ledger., config: *in_demo}
