models:
  - name: audit__point_in_time
    description: >
      The hit rate among models that were live when each prediction was made. One row for each month
      with a graded prediction. A later retirement changes no column of an earlier month.
    data_tests:
      - attrition.sound:
          name: audit__point_in_time_is_sound
          arguments: {grain: [month]}
    columns:
      - name: month
        data_type: date
        description: >
          The first day of the month in which the predictions were made.
      - {name: n, data_type: bigint, description: "{{ doc('attrition', 'audit_n') }}"}
      - {name: all_cohort_rate, data_type: double, description: The hit rate over all of them.}
      - name: live_then_n
        data_type: bigint
        description: >
          Those that the ledger does not show in a retired or other state at the time.
      - name: assumed_live_n
        data_type: bigint
        description: >
          The part of `live_then_n` made before the model's first entry, or by a model with none.
      - {name: live_then_hits, data_type: double, description: "The sum of `hit` over `live_then_n`."}
      - {name: live_then_rate, data_type: double, description: Their hit rate. Null when there are none.}
      - {name: live_then_rate_lower, data_type: double, description: "{{ doc('attrition', 'audit_lower') }}"}
      - {name: live_then_rate_upper, data_type: double, description: "{{ doc('attrition', 'audit_upper') }}"}
