models:
  - name: churn__warning_horizons
    description: >
      One row for each route of a segment with activity, and one for all its routes together. Warning comes
      from replaying a detector week by week; the hindsight columns use whole histories. Shares count
      customers too new to examine as not detected.
    data_tests:
      - attrition.sound:
          name: churn__warning_horizons_is_sound
          arguments:
            grain: [segment, route]
            conditions:
              - warned_share between 0 and 1
              - false_alarm_rate between 0 and 1
              - false_alarms_per_year between 0 and 52
              - median_warning_weeks between 1 and 104
              - median_hindsight_weeks between 1 and 104
    columns:
      - name: segment
        data_type: string
        description: "{{ doc('attrition', 'segment') }}"
      - name: route
        data_type: string
        description: A route of `churn__routes`, or `All routes`, since medians cannot be added up.
      - name: basis
        data_type: string
        description: "{{ doc('attrition', 'churn_basis') }}"
      - name: measured_back_from
        data_type: string
        description: >
          `churn`, or with no `churned_at`, the `lapse` of those who stayed silent.
      - name: lost
        data_type: bigint
        description: Customers who churned or, with no `churned_at`, lapsed.
      - name: at_risk
        data_type: bigint
        description: Customers who have not been lost (censored).
      - name: lost_examined
        data_type: bigint
        description: >
          The lost who had enough weeks to raise an alarm. With none, the shares of the lost are empty.
      - name: warned
        data_type: bigint
        description: Lost customers under an alarm at the end.
      - name: warned_share
        data_type: double
        description: "{{ doc('attrition', 'churn_warned_share') }}"
      - name: warned_before_silence_share
        data_type: double
        description: >
          With no `churned_at`, the share of the lost whose alarm already stood at their last activity. The other
          alarms came from the silence itself.
      - name: lower_quartile_warning_weeks
        data_type: double
        description: A quarter of the warned had this much warning or less.
      - name: median_warning_weeks
        data_type: double
        description: "{{ doc('attrition', 'churn_median_warning_weeks') }}"
      - name: upper_quartile_warning_weeks
        data_type: double
        description: A quarter of the warned had this much warning or more.
      - name: within_one_week_share
        data_type: double
        description: The share of the warned who were lost within a week of the alarm.
      - name: false_alarm_rate
        data_type: double
        description: >
          Of the examined weeks after which a customer stayed for 13 more, the share spent under an alarm.
      - name: false_alarms_per_year
        data_type: double
        description: Alarms newly raised in those weeks, for each 52 of them.
      - name: at_risk_alarmed_share
        data_type: double
        description: The share of customers still at risk who are under an alarm now.
      - name: hindsight_lost_share
        data_type: double
        description: The share of lost customers with a sustained deterioration, in hindsight.
      - name: lower_quartile_hindsight_weeks
        data_type: double
        description: The lower quartile of its length.
      - name: median_hindsight_weeks
        data_type: double
        description: "{{ doc('attrition', 'churn_median_hindsight_weeks') }}"
      - name: upper_quartile_hindsight_weeks
        data_type: double
        description: The upper quartile of its length.
      - name: hindsight_at_risk_share
        data_type: double
        description: >
          The share of customers still at risk with one. The gap to `hindsight_lost_share` is what the
          detector tells apart.
