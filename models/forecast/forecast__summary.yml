models:
  - name: forecast__summary
    description: >
      One row for each segment and metric over the whole horizon, and one for all segments together.
      Each has an interval of its own. Filter on `is_all_segments` before adding rows.
    data_tests:
      - attrition.sound:
          name: forecast__summary_is_sound
          arguments:
            grain: [segment, is_all_segments, metric]
            conditions:
              - lower <= forecast and forecast <= upper
              - metric not in ('active_customers', 'paying_customers', 'orders') or lower >= 0
              - >-
                metric in ('conversion_rate', 'revenue_per_payer') or abs(existing_cohorts +
                new_cohorts + coalesce(without_customer, 0) - forecast) <= 1e-6 * (1 +
                abs(existing_cohorts) + abs(forecast))
    columns:
      - name: segment
        data_type: string
        description: The segment, or `all` for all together.
      - name: is_all_segments
        data_type: boolean
        description: True for all segments together. Data with no segments has only these rows.
      - {name: metric, data_type: string, description: "{{ doc('attrition', 'forecast_metric') }}"}
      - name: first_period
        data_type: date
        description: The first day of the first period forecast.
      - {name: last_period, data_type: date, description: The first day of the last one.}
      - {name: periods, data_type: integer, description: How many periods that is.}
      - name: existing_cohorts
        data_type: double
        description: "{{ doc('attrition', 'forecast_existing_cohorts') }}"
      - name: new_cohorts
        data_type: double
        description: "{{ doc('attrition', 'forecast_new_cohorts') }}"
      - name: forecast
        data_type: double
        description: >
          The sum over those periods, so a customer active in three counts three times. A ratio is
          its numerator's sum over its denominator's.
      - {name: lower, data_type: double, description: "{{ doc('attrition', 'forecast_lower') }}"}
      - {name: upper, data_type: double, description: "{{ doc('attrition', 'forecast_upper') }}"}
      - name: forecast_per_period
        data_type: double
        description: The forecast for an average period. Read counts of customers here.
      - name: previous
        data_type: double
        description: The same figure for as many periods just past. Null if the history is shorter.
      - name: backtest_origins
        data_type: bigint
        description: Past origins from which this forecast was replayed.
      - name: backtest_wape
        data_type: double
        description: >
          The absolute error of each period's total in those replays, as a share of what happened.
          Null if there were none.
      - name: backtest_bias
        data_type: double
        description: The same with signs kept. Positive means forecasts ran high.
      - name: share_without_customer
        data_type: double
        description: "{{ doc('attrition', 'forecast_share_without_customer') }}"
      - name: without_customer
        data_type: double
        description: "{{ doc('attrition', 'forecast_without_customer') }}"
      - name: last_period_forecast
        data_type: double
        description: The forecast of the last period alone. Read MRR and active customers here.
      - name: last_period_lower
        data_type: double
        description: The low end of its 80% interval.
      - {name: last_period_upper, data_type: double, description: The high end of that interval.}
      - name: last_three_wape
        data_type: double
        description: As `backtest_wape`, for the mean of the last three periods.
      - name: last_year_wape
        data_type: double
        description: >
          As `backtest_wape`, for the same period a year earlier, or else the latest period.
      - name: backtest_periods
        data_type: integer
        description: The furthest ahead that any replay has been checked, in periods.
      - name: backtest_sum_error
        data_type: double
        description: >
          The absolute error of the total over that many periods, as a share of what happened, in
          the replays that have seen them all. By default, the error of a year's total.
      - name: last_three_sum_error
        data_type: double
        description: The same for the mean of the last three periods.
      - name: last_year_sum_error
        data_type: double
        description: The same for the same period a year earlier.
      - name: has_seen_a_year
        data_type: boolean
        description: >
          False if the data covers under a year. The errors above then say nothing of the times of
          year still unseen.
