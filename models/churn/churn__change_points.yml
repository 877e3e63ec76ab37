models:
  - name: churn__change_points
    description: >
      One row for each customer, whether or not a change could be looked for. Changes are found in hindsight,
      in up to 104 weeks that end at churn, on the day that a customer lapsed, or at the as-of date.
      The alarm and its warning come from replaying a detector week by week.
    data_tests:
      - attrition.sound:
          name: churn__change_points_is_sound
          arguments:
            grain: [segment, customer_id]
            conditions:
              - (status = 'deterioration') = (deteriorated_on is not null)
              - coalesce(weeks_deteriorated, 1) between 1 and greatest(weeks_examined, 1)
              - coalesce(weeks_of_warning, 1) between 1 and greatest(weeks_examined, 1)
    columns:
      - name: segment
        data_type: string
        description: "{{ doc('attrition', 'segment') }}"
      - name: customer_id
        data_type: string
        description: "{{ doc('attrition', 'customer_id') }}"
      - name: basis
        data_type: string
        description: "{{ doc('attrition', 'churn_basis') }}"
      - name: standing
        data_type: string
        description: >
          `at_risk`, `churned` or `lapsed`.
      - name: route
        data_type: string
        description: "{{ doc('attrition', 'churn_route') }}"
      - name: status
        data_type: string
        description: >
          `deterioration`, `no_deterioration`, `no_change`, `flat`, `too_short`, or `no_activity` when the
          segment has none.
      - name: signals
        data_type: string
        description: The series watched, each with the direction that counts as worse.
      - name: weeks_examined
        data_type: integer
        description: The length of the series.
      - name: change_points
        data_type: integer
        description: How many changes were found, for better or worse.
      - name: last_change_on
        data_type: date
        description: The first day of the week of the latest change.
      - name: deteriorated_on
        data_type: date
        description: The first day of the week a sustained deterioration began.
      - name: weeks_deteriorated
        data_type: integer
        description: Weeks from then to the end of the series.
      - name: alarm_raised_on
        data_type: date
        description: If an alarm stood at the end of the series, the first day on which it could have been seen.
      - name: weeks_of_warning
        data_type: integer
        description: The weekly checks at which that alarm stood.
      - name: state
        data_type: string
        description: "{{ doc('attrition', 'customer_state') }}"
