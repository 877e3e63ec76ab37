models:
  - name: forecast_grid__source_evidence_by_age
    description: >
      One row for each segment, metric, age and source: how much there is to learn from for the
      cohort that has that age in the last complete period. Nothing here is fitted.
    data_tests:
      - attrition.sound:
          name: forecast_grid__source_evidence_by_age_is_sound
          arguments: {grain: [segment, metric, age, source]}
    columns:
      - {name: segment, data_type: string, description: "{{ doc('attrition', 'segment') }}"}
      - {name: metric, data_type: string, description: "{{ doc('attrition', 'cohort_metric') }}"}
      - {name: age, data_type: integer, description: The cohort's age in the last complete period.}
      - {name: source, data_type: string, description: "`own_readings` or `prior_cohorts`."}
      - name: readings
        data_type: bigint
        description: >
          The cohort's own complete cells, or the older cohorts that have completed the age it
          reaches next. The opening cohort is nobody's prior cohort.
      - name: crossing_age
        data_type: integer
        description: For the whole metric, the first age with at least as many own readings as prior cohorts.
