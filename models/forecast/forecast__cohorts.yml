models:
  - name: forecast__cohorts
    description: >
      One row for each segment, metric, cohort and horizon, for every cohort born by the last
      complete period. Forecasts of counts and revenue add across cohorts; bounds and ratios do not.
    data_tests:
      - attrition.sound:
          name: forecast__cohorts_is_sound
          arguments:
            grain: [segment, metric, cohort, horizon]
            conditions:
              - period is not null
              - lower <= forecast and forecast <= upper
              - metric not in ('active_customers', 'paying_customers', 'orders') or lower >= 0
    columns:
      - {name: segment, data_type: string, description: "{{ doc('attrition', 'segment') }}"}
      - {name: metric, data_type: string, description: "{{ doc('attrition', 'forecast_metric') }}"}
      - {name: cohort, data_type: date, description: "{{ doc('attrition', 'cohort') }}"}
      - {name: age, data_type: integer, description: "{{ doc('attrition', 'age') }}"}
      - {name: period, data_type: date, description: "{{ doc('attrition', 'period') }}"}
      - name: horizon
        data_type: integer
        description: "{{ doc('attrition', 'forecast_horizon') }}"
      - name: forecast
        data_type: double
        description: The expected value. The two ratios are their forecast parts, divided.
      - {name: lower, data_type: double, description: "{{ doc('attrition', 'forecast_lower') }}"}
      - {name: upper, data_type: double, description: "{{ doc('attrition', 'forecast_upper') }}"}
