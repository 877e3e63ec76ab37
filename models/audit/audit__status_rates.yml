models:
  - name: audit__status_rates
    description: >
      Where the models went, and each status's part of the retirement gap. One row for each status
      held at the as-of date.
    data_tests:
      - attrition.sound:
          name: audit__status_rates_is_sound
          arguments: {grain: [lifecycle_status]}
    columns:
      - name: lifecycle_status
        data_type: string
        description: The models' status; `hard_deleted` for those with no row.
      - name: lifecycle_class
        data_type: string
        description: "`live`, `retired` or `other`."
      - name: models
        data_type: bigint
        description: Models in this status, those with no graded prediction included.
      - name: n
        data_type: bigint
        description: "{{ doc('attrition', 'audit_n') }}"
      - name: hits
        data_type: double
        description: "{{ doc('attrition', 'audit_hits') }}"
      - name: hit_rate
        data_type: double
        description: "{{ doc('attrition', 'audit_hit_rate') }}"
      - name: gap_contribution
        data_type: double
        description: >
          This status's share of graded predictions times (the live rate minus its rate). The
          column sums to the gap, and the live statuses cancel out. Null when there is no live rate.
      - {name: hit_rate_lower, data_type: double, description: "{{ doc('attrition', 'audit_lower') }}"}
      - {name: hit_rate_upper, data_type: double, description: "{{ doc('attrition', 'audit_upper') }}"}

unit_tests:
  - name: status_rates_split_the_gap
    model: audit__status_rates
    given:
      - input: ref('attrition', 'audit_models')
        rows:
          - {model_id: a, lifecycle_status: active, lifecycle_class: live}
          - {model_id: b, lifecycle_status: demoted, lifecycle_class: retired}
          - {model_id: c, lifecycle_status: demoted, lifecycle_class: retired}
          - {model_id: d, lifecycle_status: paused, lifecycle_class: other}
      - input: ref('attrition', 'audit_graded')
        rows:
          - {lifecycle_status: active, lifecycle_class: live, hit: 1}
          - {lifecycle_status: active, lifecycle_class: live, hit: 0.5}
          - {lifecycle_status: demoted, lifecycle_class: retired, hit: 0}
          - {lifecycle_status: demoted, lifecycle_class: retired, hit: 0.5}
    expect:
      rows:
        - {lifecycle_status: active, models: 1, n: 2, hit_rate: 0.75, gap_contribution: 0}
        - {lifecycle_status: demoted, models: 2, n: 2, hit_rate: 0.25, gap_contribution: 0.25}
        - {lifecycle_status: paused, models: 1, n: 0, hit_rate: null, gap_contribution: 0}
