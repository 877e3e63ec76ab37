models:
  - name: plan__scenarios
    description: >
      One row for each scenario, segment, metric and period: the forecast if churn, acquisition or
      price changed as assumed. The scenario `baseline` is the unchanged forecast. Segments add up.
    data_tests:
      - attrition.sound:
          name: plan__scenarios_is_sound
          arguments:
            grain: [scenario, segment, metric, horizon]
            conditions:
              - lower <= forecast + 1e-6 and forecast <= upper + 1e-6
              - scenario != 'baseline' or lift = 0
    columns:
      - name: scenario
        data_type: string
        description: Its name in `attrition_scenarios`, or `baseline`.
      - {name: segment, data_type: string, description: "{{ doc('attrition', 'segment') }}"}
      - name: metric
        data_type: string
        description: "`revenue`, `total_revenue`, `active_customers` or `mrr`."
      - {name: period, data_type: date, description: "{{ doc('attrition', 'period') }}"}
      - name: horizon
        data_type: integer
        description: "{{ doc('attrition', 'forecast_horizon') }}"
      - {name: forecast, data_type: double, description: The forecast under the scenario.}
      - name: lower
        data_type: double
        description: >
          The low end of the forecast's 80% interval, moved in proportion. It takes the scenario's
          assumptions as certain.
      - {name: upper, data_type: double, description: "{{ doc('attrition', 'forecast_upper') }}"}
      - {name: baseline, data_type: double, description: The unchanged forecast.}
      - {name: lift, data_type: double, description: "`forecast` less `baseline`."}
      - {name: churn, data_type: double, description: What each chance of leaving is multiplied by.}
      - name: acquisition
        data_type: double
        description: What the number who join is multiplied by.
      - {name: price, data_type: double, description: What every amount is multiplied by.}
