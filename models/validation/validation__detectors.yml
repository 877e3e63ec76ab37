models:
  - name: validation__detectors
    description: >
      One row for each way to set up the hindsight detector, scored against true onsets among customers with 8
      whole weeks.
    data_tests:
      - attrition.sound:
          name: validation__detectors_is_sound
          arguments:
            conditions:
              - churned_share between 0 and 1
              - on_time_share between 0 and abrupt_share
              - abs(onset_correlation) < 1.000001
    columns:
      - name: configuration
        data_type: string
        description: Bivariate is sessions and support tickets; smoothed is a trailing four-week mean.
      - name: churned_share
        data_type: double
        description: The share of churned customers with a sustained deterioration.
      - name: censored_share
        data_type: double
        description: The same for customers still at risk.
      - name: abrupt_exits
        data_type: bigint
        description: Customers who churned after an incident.
      - name: abrupt_share
        data_type: double
        description: The share of them with a sustained deterioration.
      - name: on_time_share
        data_type: double
        description: The share of them whose incident was dated to within a week.
      - name: onset_correlation
        data_type: double
        description: Between the detected week and the week of the incident, counted from the start of the series.
      - name: lead_weeks
        data_type: double
        description: The median weeks from the detected onset to an abrupt exit.
      - name: true_lead_weeks
        data_type: double
        description: The median weeks from the incident to the exit.
