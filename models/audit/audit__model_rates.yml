models:
  - name: audit__model_rates
    description: >
      The leaderboard. One row for each model, with its raw hit rate and one that is shrunk towards
      the pool's. Rates and ranks are null for a model with no graded prediction.
    data_tests:
      - attrition.sound:
          name: audit__model_rates_is_sound
          arguments: {grain: [model_id]}
    columns:
      - {name: model_id, data_type: string, description: The model's id.}
      - {name: lifecycle_status, data_type: string, description: "{{ doc('attrition', 'audit_status') }}"}
      - {name: lifecycle_class, data_type: string, description: "{{ doc('attrition', 'audit_class') }}"}
      - {name: n, data_type: bigint, description: "{{ doc('attrition', 'audit_n') }}"}
      - {name: hits, data_type: double, description: "{{ doc('attrition', 'audit_hits') }}"}
      - {name: hit_rate, data_type: double, description: "{{ doc('attrition', 'audit_hit_rate') }}"}
      - {name: hit_rate_lower, data_type: double, description: "{{ doc('attrition', 'audit_lower') }}"}
      - {name: hit_rate_upper, data_type: double, description: "{{ doc('attrition', 'audit_upper') }}"}
      - name: raw_rank
        data_type: bigint
        description: >
          Place by `hit_rate`; 1 is best, and ties share a place.
      - name: shrunk_rate
        data_type: double
        description: >
          The rate to expect of the model, given its record and how much the pool's models differ.
      - {name: shrunk_rate_lower, data_type: double, description: The low end of a 95% interval for that rate.}
      - {name: shrunk_rate_upper, data_type: double, description: The high end of that interval.}
      - {name: shrunk_rank, data_type: bigint, description: "Place by `shrunk_rate`."}
      - name: chance_lower
        data_type: double
        description: >
          The low edge of a funnel plot. About 95% of records this long would lie inside it if every
          model had the pool's rate.
      - {name: chance_upper, data_type: double, description: The high edge of that funnel.}
      - name: first_retired_at
        data_type: "{{ 'timestamp' if target.type == 'duckdb' else 'timestamp_ntz' }}"
        description: >
          When the ledger first moved it to a retired state. Null if it never did, or only adopted
          it so.
      - name: first_retirement_reason
        data_type: string
        description: >
          That entry's reason; `adopted` where the date is unknown.
      - {name: reactivations, data_type: bigint, description: Its recorded returns from a retired state.}
