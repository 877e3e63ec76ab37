models:
  - name: audit__state_intervals
    description: >
      One row for each ledger entry up to the as-of date that no correction replaces: the state
      that it began, and when that ended. Before its first entry a model is `born`.
    data_tests:
      - attrition.sound:
          name: audit__state_intervals_is_sound
          arguments: {grain: [model_id, chain_position]}
    columns:
      - {name: model_id, data_type: string, description: The model's id.}
      - {name: chain_position, data_type: bigint, description: "The entry's place in the model's chain, from 1."}
      - {name: lifecycle_status, data_type: string, description: The state entered.}
      - {name: lifecycle_class, data_type: string, description: "{{ doc('attrition', 'audit_class') }}"}
      - name: valid_from
        data_type: &clock_time "{{ 'timestamp' if target.type == 'duckdb' else 'timestamp_ntz' }}"
        description: >
          When it began; for an adopted entry, a time by which it had begun.
      - {name: valid_to, data_type: *clock_time, description: When the next state began. Null for the current one.}
      - {name: reason, data_type: string, description: The entry's reason.}
      - name: is_adopted
        data_type: boolean
        description: >
          True if the state was recorded as found, with no known start.
      - name: is_retirement
        data_type: boolean
        description: >
          True for a move into the retired class from outside it.
      - name: is_reactivation
        data_type: boolean
        description: >
          True for a move out of the retired class, other than a deletion.
