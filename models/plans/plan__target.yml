models:
  - name: plan__target
    description: >
      One row for each figure in `attrition_target`, for the whole company: the chance of reaching
      it, and what each lever alone would have to be. Each `_needed` multiplier can be given back as
      a scenario.
    data_tests:
      - attrition.sound:
          name: plan__target_is_sound
          arguments:
            grain: [metric]
            conditions:
              - chance between 0 and 1
              - acquisition_needed >= 0 and churn_needed >= 0
              - (verdict = 'on_track') = (target <= forecast)
    columns:
      - name: metric
        data_type: string
        description: >
          The metric of `plan__scenarios` that the target is for. A target for revenue is for
          `total_revenue` where some revenue has no customer.
      - name: first_period
        data_type: date
        description: >
          The first period that counts. Revenue is summed over the horizon, and customers and MRR
          are read in its last period.
      - {name: last_period, data_type: date, description: The last period that counts.}
      - {name: target, data_type: double, description: The figure to reach.}
      - {name: forecast, data_type: double, description: The forecast as things stand.}
      - {name: lower, data_type: double, description: "{{ doc('attrition', 'forecast_lower') }}"}
      - {name: upper, data_type: double, description: "{{ doc('attrition', 'forecast_upper') }}"}
      - name: chance
        data_type: double
        description: The chance of reaching the target as things stand, read off that interval.
      - name: verdict
        data_type: string
        description: >
          `on_track` if the forecast reaches it. Otherwise what would: `either_lever`,
          `acquisition_only` or `retention_only`. `impossible` if neither ten times the acquisition
          nor an end to all churn would, and null if only churn could and it cannot be measured.
      - name: acquisition_needed
        data_type: double
        description: The least multiplier of acquisition that reaches it. Null if over 10.
      - name: new_customers
        data_type: double
        description: New customers expected over the horizon as things stand.
      - name: new_customers_needed
        data_type: double
        description: Those times `acquisition_needed`.
      - name: churn_needed
        data_type: double
        description: >
          The highest multiplier of churn that reaches it, under 10. Null if even 0 falls short.
      - name: with_no_churn
        data_type: double
        description: The forecast if nobody left, which is the most that retention can give.
      - name: price_needed
        data_type: double
        description: >
          The least multiplier of price that reaches it, if nobody bought less. Null for customers,
          or if over 10.
