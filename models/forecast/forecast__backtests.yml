models:
  - name: forecast__backtests
    description: >
      One row for each segment, metric, past origin and horizon whose outcome is known: what
      `forecast__totals` would have said from there, and what happened.
    data_tests:
      - attrition.sound:
          name: forecast__backtests_is_sound
          arguments: {grain: [segment, metric, origin, horizon]}
    columns:
      - {name: segment, data_type: string, description: "{{ doc('attrition', 'segment') }}"}
      - {name: metric, data_type: string, description: "{{ doc('attrition', 'forecast_metric') }}"}
      - {name: origin, data_type: date, description: The last period that the forecast could see.}
      - {name: period, data_type: date, description: "{{ doc('attrition', 'period') }}"}
      - {name: horizon, data_type: integer, description: Periods after the origin.}
      - {name: forecast, data_type: double, description: The total over existing and new cohorts.}
      - {name: lower, data_type: double, description: "{{ doc('attrition', 'forecast_lower') }}"}
      - {name: upper, data_type: double, description: "{{ doc('attrition', 'forecast_upper') }}"}
      - {name: actual, data_type: double, description: What happened.}
      - name: last_three
        data_type: double
        description: The simple forecast that is the mean of the three periods up to the origin.
      - name: last_year
        data_type: double
        description: >
          The simple forecast that is the same period a year earlier, or else the origin's.
