models:
  - name: cohorts__customer_value
    description: >
      One row for each segment, cohort and age: net revenue so far for each customer acquired, over
      the complete periods and then over the forecast. Cohorts older than the data are left out.
    data_tests:
      - attrition.sound:
          name: cohorts__customer_value_is_sound
          arguments: {grain: [segment, cohort, age]}
    columns:
      - {name: segment, data_type: string, description: "{{ doc('attrition', 'segment') }}"}
      - {name: cohort, data_type: date, description: "{{ doc('attrition', 'cohort') }}"}
      - {name: age, data_type: integer, description: "{{ doc('attrition', 'age') }}"}
      - {name: period, data_type: date, description: "{{ doc('attrition', 'period') }}"}
      - {name: is_forecast, data_type: boolean, description: True after the last complete period.}
      - {name: revenue, data_type: double, description: "The cohort's net revenue in the period, or its forecast."}
      - {name: cohort_size, data_type: bigint, description: "{{ doc('attrition', 'cohort_size') }}"}
      - {name: is_opening_cohort, data_type: boolean, description: "{{ doc('attrition', 'is_opening_cohort') }}"}
      - {name: cumulative_revenue, data_type: double, description: Revenue from age 0 to this one; not discounted.}
      - {name: cumulative_revenue_per_customer, data_type: double, description: That over the cohort's size.}
