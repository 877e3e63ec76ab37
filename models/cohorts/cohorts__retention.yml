models:
  - name: cohorts__retention
    description: One row for each cell of `cohorts__panel`, with the share of the cohort that is left.
    data_tests:
      - attrition.sound:
          name: cohorts__retention_is_sound
          arguments:
            grain: [segment, cohort, age]
            conditions:
              - active_on <= active_on_or_after and active_on_or_after <= cohort_size
              - active_within_year between active_on and active_on_or_after
    columns:
      - {name: segment, data_type: string, description: "{{ doc('attrition', 'segment') }}"}
      - {name: cohort, data_type: date, description: "{{ doc('attrition', 'cohort') }}"}
      - {name: age, data_type: integer, description: "{{ doc('attrition', 'age') }}"}
      - {name: period, data_type: date, description: "{{ doc('attrition', 'period') }}"}
      - {name: is_complete, data_type: boolean, description: "{{ doc('attrition', 'period_is_complete') }}"}
      - {name: cohort_size, data_type: bigint, description: "{{ doc('attrition', 'cohort_size') }}"}
      - {name: is_opening_cohort, data_type: boolean, description: "{{ doc('attrition', 'is_opening_cohort') }}"}
      - {name: periods_followed, data_type: integer, description: "Complete periods from this one on, itself included."}
      - {name: active_on, data_type: bigint, description: Customers active in the period.}
      - name: active_on_or_after
        data_type: bigint
        description: Customers active in it or later, so far. More may yet return.
      - name: active_within_year
        data_type: bigint
        description: Customers active in the year that starts with it. Null until that year is complete.
      - name: revenue_retention
        data_type: double
        description: Net revenue, or subscribers' MRR, over the cohort's at age 0. Null unless that is known and positive.
      - {name: retention_on, data_type: double, description: "`active_on` over the cohort's size."}
      - name: retention_on_or_after
        data_type: double
        description: >
          `active_on_or_after` over the cohort's size. A lower bound, which is lower the fewer
          periods were followed. To compare cohorts, use `retention_within_year`.
      - {name: retention_within_year, data_type: double, description: "`active_within_year` over the cohort's size."}
