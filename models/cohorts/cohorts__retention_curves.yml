models:
  - name: cohorts__retention_curves
    description: >
      One row for each segment and age, pooling the cohorts that have completed that age. The
      opening cohort is left out. Later ages rest on older cohorts alone, so a curve can rise.
    data_tests:
      - attrition.sound:
          name: cohorts__retention_curves_is_sound
          arguments: {grain: [segment, age]}
    columns:
      - {name: segment, data_type: string, description: "{{ doc('attrition', 'segment') }}"}
      - {name: age, data_type: integer, description: "{{ doc('attrition', 'age') }}"}
      - {name: cohorts, data_type: bigint, description: Cohorts pooled.}
      - {name: customers, data_type: bigint, description: Their customers.}
      - {name: retention_on, data_type: double, description: The share active at this age.}
      - name: retention_on_or_after
        data_type: double
        description: The share active at this age or later, so far. A lower bound, since more may return.
      - name: customers_followed_a_year
        data_type: bigint
        description: Customers in the cohorts that have completed the year that starts at this age.
      - name: retention_within_year
        data_type: double
        description: The share of those who were active in that year. Null if there are none.
