models:
  - name: forecast__revisions
    description: >
      One row for each segment, metric and period that was forecast one period ago: what that
      forecast said, and what has changed since. The earlier forecast is replayed from the data as
      it stood, so nothing is stored between runs.
    data_tests:
      - attrition.sound:
          name: forecast__revisions_is_sound
          arguments:
            grain: [segment, metric, period]
            conditions:
              - (horizon = 0) = (actual is not null)
              - abs(from_existing + from_acquisition + from_no_customer - change) <= 1e-6 * (1 + abs(previous_forecast))
    columns:
      - {name: segment, data_type: string, description: "{{ doc('attrition', 'segment') }}"}
      - {name: metric, data_type: string, description: "{{ doc('attrition', 'forecast_metric') }}"}
      - {name: period, data_type: date, description: "{{ doc('attrition', 'period') }}"}
      - {name: horizon, data_type: integer, description: Periods ahead. 0 is the period just ended.}
      - name: previous_forecast
        data_type: double
        description: The forecast as of one period earlier.
      - name: forecast
        data_type: double
        description: The forecast now. Null for the period just ended.
      - name: actual
        data_type: double
        description: What happened in the period just ended. Null for later ones.
      - name: change
        data_type: double
        description: "`actual` or `forecast`, less `previous_forecast`."
      - name: from_existing
        data_type: double
        description: >
          The part of it from customers who had joined when the earlier forecast was made.
      - name: from_acquisition
        data_type: double
        description: The part from customers who had not.
      - name: from_latest_cohort
        data_type: double
        description: The part of `from_acquisition` from those who joined in the period just ended.
      - name: from_no_customer
        data_type: double
        description: For `total_revenue`, the part from revenue with no customer. Otherwise 0.
