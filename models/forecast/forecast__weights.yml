models:
  - name: forecast__weights
    description: >
      One row for each segment, metric and candidate in the published forecast.
    data_tests:
      - attrition.sound:
          name: forecast__weights_is_sound
          arguments: {grain: [segment, metric, candidate]}
    columns:
      - {name: segment, data_type: string, description: "{{ doc('attrition', 'segment') }}"}
      - {name: metric, data_type: string, description: "{{ doc('attrition', 'forecast_metric') }}"}
      - name: candidate
        data_type: string
        description: A method of the default, a pinned specification, or `contracts`.
      - name: weight
        data_type: double
        description: Its share of the forecast. A metric's shares sum to 1.
