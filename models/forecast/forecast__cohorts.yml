models:
  - name: forecast__cohorts
    description: >
      One row for each segment, metric, cohort and horizon, for every cohort born by the last
      complete period. Forecasts of counts and revenue add across cohorts; bounds and ratios do not.
    data_tests:
      - attrition.grain:
          arguments: {columns: [segment, metric, cohort, horizon]}
      - attrition.finite
      - attrition.holds:
          name: forecast__cohorts_are_in_range
          arguments:
            conditions:
              - period is not null and forecast is not null
              - coalesce(lower <= forecast and forecast <= upper, true)
              - metric in ('revenue', 'revenue_per_payer') or coalesce(lower, forecast) >= 0
              - metric != 'conversion_rate' or coalesce(upper, forecast) <= 1
    columns:
      - {name: segment, data_type: string, description: "{{ doc('attrition', 'segment') }}"}
      - name: metric
        data_type: string
        description: The column of `cohorts__panel` that is forecast.
      - {name: cohort, data_type: date, description: "{{ doc('attrition', 'cohort') }}"}
      - {name: age, data_type: integer, description: "{{ doc('attrition', 'age') }}"}
      - {name: period, data_type: date, description: "{{ doc('attrition', 'period') }}"}
      - name: horizon
        data_type: integer
        description: Periods ahead; 1 is the period after the last complete one.
      - name: forecast
        data_type: double
        description: The expected value. The two ratios are their forecast parts, divided.
      - name: lower
        data_type: double
        description: >
          The low end of an 80% interval, from the errors of earlier forecasts. Null, with a row in
          `run__notes`, when there are too few of those.
      - {name: upper, data_type: double, description: The high end of that interval.}
