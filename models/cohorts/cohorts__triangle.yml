models:
  - name: cohorts__triangle
    description: >
      One row for each segment, metric, cohort and age of a ready-made triangle, as it is diagnosed
      and forecast. Built only for `attrition_cohorts`, in place of `cohorts__panel`.
    data_tests:
      - attrition.sound:
          name: cohorts__triangle_is_sound
          arguments: {grain: [segment, metric, cohort, age]}
    columns:
      - {name: segment, data_type: string, description: "{{ doc('attrition', 'segment') }}"}
      - {name: metric, data_type: string, description: "{{ doc('attrition', 'cohort_metric') }}"}
      - {name: cohort, data_type: date, description: "{{ doc('attrition', 'cohort') }}"}
      - {name: age, data_type: integer, description: "{{ doc('attrition', 'age') }}"}
      - {name: period, data_type: date, description: "{{ doc('attrition', 'period') }}"}
      - {name: is_complete, data_type: boolean, description: "{{ doc('attrition', 'period_is_complete') }}"}
      - {name: value, data_type: double, description: "The period's own amount, even if the input was cumulative."}
