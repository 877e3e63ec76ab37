models:
  - name: plan__payback
    description: >
      One row for each segment and cohort, and for each channel of a file of spend: the margin that
      its customers bring against what they cost. Empty without `attrition_acquisition_cost`.
      Opening cohorts are left out. Filter on `is_all_channels` before adding rows.
    data_tests:
      - attrition.sound:
          name: plan__payback_is_sound
          arguments:
            grain: [segment, cohort, is_all_channels, channel]
            conditions:
              - cost >= 0
              - (payback = 'not_within_forecast') = (months_to_pay_back is null)
              - payback != 'observed' or observed_value >= cost - 1e-6
    columns:
      - {name: segment, data_type: string, description: "{{ doc('attrition', 'segment') }}"}
      - {name: cohort, data_type: date, description: "{{ doc('attrition', 'cohort') }}"}
      - {name: channel, data_type: string, description: "The channel, or `all`."}
      - {name: is_all_channels, data_type: boolean, description: True for the whole cohort.}
      - {name: customers, data_type: bigint, description: Customers acquired.}
      - {name: cost, data_type: double, description: What was spent to acquire them.}
      - {name: cost_per_customer, data_type: double, description: Null if the spend brought nobody.}
      - {name: margin, data_type: double, description: "`attrition_margin`, or 1 if none is given."}
      - name: observed_months
        data_type: double
        description: The cohort's complete periods, its first included, in months.
      - name: observed_value
        data_type: double
        description: Net revenue in those months, times the margin.
      - {name: forecast_months, data_type: double, description: The months forecast after them.}
      - name: forecast_value
        data_type: double
        description: Forecast revenue in those months, times the margin.
      - name: value_per_customer
        data_type: double
        description: Both values, for each customer. Not discounted.
      - name: value_to_cost
        data_type: double
        description: Both values over the cost. An older cohort has had more months to earn it.
      - name: months_to_pay_back
        data_type: double
        description: >
          Months from the start of the cohort's period to the end of the one from which its value
          covers its cost. Null if that is beyond the forecast.
      - name: payback
        data_type: string
        description: >
          `observed` if it has paid back, `forecast` if it is expected to, or `not_within_forecast`.
