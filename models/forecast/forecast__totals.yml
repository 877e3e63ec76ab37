models:
  - name: forecast__totals
    description: >
      One row for each segment, metric and horizon: the forecast over all cohorts, those still to
      come included.
    data_tests:
      - attrition.sound:
          name: forecast__totals_is_sound
          arguments:
            grain: [segment, metric, horizon]
            conditions:
              - period is not null
              - lower <= forecast and forecast <= upper
              - metric not in ('active_customers', 'paying_customers', 'orders') or lower >= 0
              - >-
                metric in ('conversion_rate', 'revenue_per_payer') or abs(existing_cohorts +
                new_cohorts + coalesce(without_customer, 0) - forecast) <= 1e-6 * (1 +
                abs(existing_cohorts) + abs(forecast))
    columns:
      - {name: segment, data_type: string, description: "{{ doc('attrition', 'segment') }}"}
      - {name: metric, data_type: string, description: "{{ doc('attrition', 'forecast_metric') }}"}
      - {name: period, data_type: date, description: "{{ doc('attrition', 'period') }}"}
      - name: horizon
        data_type: integer
        description: "{{ doc('attrition', 'forecast_horizon') }}"
      - name: existing_cohorts
        data_type: double
        description: "{{ doc('attrition', 'forecast_existing_cohorts') }}"
      - name: new_cohorts
        data_type: double
        description: "{{ doc('attrition', 'forecast_new_cohorts') }}"
      - name: forecast
        data_type: double
        description: The parts added. A ratio is its numerator's total over its denominator's.
      - {name: lower, data_type: double, description: "{{ doc('attrition', 'forecast_lower') }}"}
      - {name: upper, data_type: double, description: "{{ doc('attrition', 'forecast_upper') }}"}
      - name: share_without_customer
        data_type: double
        description: "{{ doc('attrition', 'forecast_share_without_customer') }}"
      - name: without_customer
        data_type: double
        description: "{{ doc('attrition', 'forecast_without_customer') }}"
      - name: new_customers
        data_type: double
        description: >
          How many customers are expected to join in the period. It is the same on every metric's
          row, and null for a ready-made triangle.
