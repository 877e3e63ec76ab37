models:
  - name: audit__retirement_gap
    description: >
      How far counting only live models moves the hit rate. One row for each calendar month with a
      graded prediction. Every month uses the statuses held at the as-of date.
    data_tests:
      - attrition.sound:
          name: audit__retirement_gap_is_sound
          arguments: {grain: [month]}
    columns:
      - name: month
        data_type: date
        description: The first day of the month in which the predictions were made.
      - name: n
        data_type: bigint
        description: "{{ doc('attrition', 'audit_n') }}"
      - name: live_n
        data_type: bigint
        description: Those of them made by live models.
      - name: all_cohort_rate
        data_type: double
        description: The hit rate over every model, deleted ones included.
      - {name: all_cohort_rate_lower, data_type: double, description: "{{ doc('attrition', 'audit_lower') }}"}
      - {name: all_cohort_rate_upper, data_type: double, description: "{{ doc('attrition', 'audit_upper') }}"}
      - name: live_only_rate
        data_type: double
        description: The hit rate over live models. Null when `live_n` is 0.
      - {name: live_only_rate_lower, data_type: double, description: "{{ doc('attrition', 'audit_lower') }}"}
      - {name: live_only_rate_upper, data_type: double, description: "{{ doc('attrition', 'audit_upper') }}"}
      - {name: gap, data_type: double, description: "{{ doc('attrition', 'audit_gap') }}"}
      - {name: gap_lower, data_type: double, description: "{{ doc('attrition', 'audit_gap_lower') }}"}
      - {name: gap_upper, data_type: double, description: The high end of that interval.}
      - {name: is_over_limit, data_type: boolean, description: "{{ doc('attrition', 'audit_is_over_limit') }}"}
      - name: retired_share
        data_type: double
        description: The share of `n` made by models in the retired class.

unit_tests:
  - name: retirement_gap_may_be_negative_or_unknown
    model: audit__retirement_gap
    given:
      - input: ref('attrition', 'settings')
        rows: [{max_retirement_gap: 0}]
      - input: ref('attrition', 'audit_graded')
        rows:
          - {created_month: 2024-01-01, lifecycle_class: live, hit: 0}
          - {created_month: 2024-01-01, lifecycle_class: live, hit: 1}
          - {created_month: 2024-01-01, lifecycle_class: retired, hit: 1}
          - {created_month: 2024-01-01, lifecycle_class: other, hit: 1}
          - {created_month: 2024-03-01, lifecycle_class: retired, hit: 0}
    expect:
      rows:
        - {month: 2024-01-01, n: 4, all_cohort_rate: 0.75, gap: -0.25, retired_share: 0.25}
        - {month: 2024-03-01, n: 1, all_cohort_rate: 0, gap: null, retired_share: 1}
