models:
  - name: audit__summary
    description: >
      One row with the audit's headline figures; none when nothing is graded.
    data_tests:
      - attrition.sound:
          name: audit__summary_is_sound
          arguments: {grain: [as_of]}
    columns:
      - {name: as_of, data_type: date, description: The last day whose predictions count.}
      - {name: n, data_type: bigint, description: "{{ doc('attrition', 'audit_n') }}"}
      - name: all_cohort_rate
        data_type: double
        description: >
          The hit rate over every model, deleted ones included.
      - name: live_only_rate
        data_type: double
        description: >
          The hit rate over live models. Null if they have no graded prediction.
      - {name: gap, data_type: double, description: "{{ doc('attrition', 'audit_gap') }}"}
      - {name: gap_lower, data_type: double, description: "{{ doc('attrition', 'audit_gap_lower') }}"}
      - {name: gap_upper, data_type: double, description: The high end of that interval.}
      - {name: is_over_limit, data_type: boolean, description: "{{ doc('attrition', 'audit_is_over_limit') }}"}
      - name: orphan_predictions
        data_type: bigint
        description: >
          Graded predictions whose model is `hard_deleted`.
      - {name: models, data_type: bigint, description: "Models, deleted ones included."}
      - {name: graded_models, data_type: bigint, description: Those with a graded prediction.}
      - name: measured_models
        data_type: bigint
        description: >
          Those with at least `attrition_min_predictions` of them.
      - {name: median_n, data_type: double, description: The median count among models that have any.}
      - name: prior_predictions
        data_type: double
        description: >
          How many predictions at the pool's rate are added to each record to shrink it. Large when
          the models look alike.
      - {name: children_of_eliminated, data_type: bigint, description: Models whose parent was eliminated.}
      - name: live_descendants_of_eliminated
        data_type: bigint
        description: >
          Live models with an eliminated ancestor.
