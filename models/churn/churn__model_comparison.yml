models:
  - name: churn__model_comparison
    description: >
      One row for each segment, split, model and protocol. Within a split, every model learns from the same rows
      and is judged on the same unseen ones.
    data_tests:
      - attrition.sound:
          name: churn__model_comparison_is_sound
          arguments:
            grain: [segment, split, model, protocol]
            conditions:
              - concordance between concordance_lower and concordance_upper
              - gain_over_best <= 0
              - integrated_brier >= 0
    columns:
      - name: segment
        data_type: string
        description: "{{ doc('attrition', 'segment') }}"
      - name: split
        data_type: string
        description: >
          `by_customer` holds out three in ten customers, and follows them for a year from week 13 of tenure.
          `out_of_time` learns from what was known 13 weeks before the as-of date, and follows everyone since.
      - name: model
        data_type: string
        description: "{{ doc('attrition', 'churn_risk_model') }}"
      - name: protocol
        data_type: string
        description: "{{ doc('attrition', 'churn_protocol') }}"
      - name: basis
        data_type: string
        description: "{{ doc('attrition', 'churn_basis') }}"
      - name: event
        data_type: string
        description: "{{ doc('attrition', 'churn_event') }}"
      - name: customers
        data_type: bigint
        description: Customers judged.
      - name: events
        data_type: bigint
        description: Their events in the follow-up.
      - name: concordance
        data_type: double
        description: >
          Harrell's C: how often the customer whose event came first had the higher hazard. Chance is 0.5. Out
          of time with churn inferred, it is the AUC for 13 silent weeks.
      - name: concordance_lower
        data_type: double
        description: Lower end of its 95% interval.
      - name: concordance_upper
        data_type: double
        description: Upper end of its 95% interval.
      - name: gain_over_recency
        data_type: double
        description: Concordance less that of recency alone; empty with no activity.
      - name: gain_over_recency_lower
        data_type: double
        description: Lower end of its paired 95% interval.
      - name: gain_over_recency_upper
        data_type: double
        description: Upper end of its paired 95% interval.
      - name: gain_over_best
        data_type: double
        description: Concordance less that of the best model in this split and protocol.
      - name: gain_over_best_lower
        data_type: double
        description: Lower end of its paired 95% interval.
      - name: gain_over_best_upper
        data_type: double
        description: Upper end of its paired 95% interval.
      - name: gain_over_frozen
        data_type: double
        description: What weekly updates add to this model's concordance; empty under `frozen`.
      - name: gain_over_frozen_lower
        data_type: double
        description: Lower end of its paired 95% interval.
      - name: gain_over_frozen_upper
        data_type: double
        description: Upper end of its paired 95% interval.
      - name: integrated_brier
        data_type: double
        description: >
          Mean squared error of the survival curve over the follow-up, weighted for censoring. Lower is better.
          Empty under `updated_weekly`, which forecasts no curve.
      - name: top_decile_lift
        data_type: double
        description: >
          The 13-week loss rate of the riskiest tenth over everyone's; empty under `updated_weekly`.
      - name: is_winner
        data_type: boolean
        description: >
          True on the row that checks the model behind churn__scores. It was chosen before these weeks, so it need
          not be the best on them.
