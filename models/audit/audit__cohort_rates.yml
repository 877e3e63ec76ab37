models:
  - name: audit__cohort_rates
    description: >
      The same graded predictions seen three ways. One row for each view; empty when nothing is
      graded.
    data_tests:
      - attrition.sound:
          name: audit__cohort_rates_is_sound
          arguments:
            grain: [cohort_view]
            conditions:
              - hits between 0 and n
              - (n = 0 and hit_rate is null) or coalesce(hit_rate between 0 and 1, false)
    columns:
      - name: cohort_view
        data_type: string
        description: >
          `all_cohort` (every model, deleted ones included), `live_only` or `retired_cohort`.
      - name: n
        data_type: bigint
        description: "{{ doc('attrition', 'audit_n') }}"
      - name: hits
        data_type: double
        description: "{{ doc('attrition', 'audit_hits') }}"
      - name: hit_rate
        data_type: double
        description: "{{ doc('attrition', 'audit_hit_rate') }}"
      - {name: hit_rate_lower, data_type: double, description: "{{ doc('attrition', 'audit_lower') }}"}
      - {name: hit_rate_upper, data_type: double, description: "{{ doc('attrition', 'audit_upper') }}"}

unit_tests:
  - name: cohort_rates_count_ties_and_keep_an_empty_view
    model: audit__cohort_rates
    given:
      - input: ref('attrition', 'audit_graded')
        rows:
          - {lifecycle_class: live, hit: 1}
          - {lifecycle_class: live, hit: 0.5}
          - {lifecycle_class: other, hit: 0}
    expect:
      rows:
        - {cohort_view: all_cohort, n: 3, hits: 1.5, hit_rate: 0.5}
        - {cohort_view: live_only, n: 2, hits: 1.5, hit_rate: 0.75}
        - {cohort_view: retired_cohort, n: 0, hits: 0, hit_rate: null}
