models:
  - name: churn__route_profiles
    description: >
      One row for each segment, route, measure and week of the last 24, averaged over lost customers, or
      over all customers where fewer than 50 were lost after 12 weeks.
    data_tests:
      - attrition.sound:
          name: churn__route_profiles_is_sound
          arguments:
            grain: [segment, route, measure, weeks_before]
            conditions:
              - abs(weekly_mean) < 1e300
              - customers > 0
    columns:
      - name: segment
        data_type: string
        description: "{{ doc('attrition', 'segment') }}"
      - name: route
        data_type: string
        description: "{{ doc('attrition', 'churn_route') }}"
      - name: basis
        data_type: string
        description: "{{ doc('attrition', 'churn_basis') }}"
      - name: measured_back_from
        data_type: string
        description: "{{ doc('attrition', 'churn_measured_back_from') }}"
      - name: measure
        data_type: string
        description: >
          `active days`, `spend` (before refunds) or the name of a signal.
      - name: weeks_before
        data_type: integer
        description: 1 is the last whole week before churn or, with no `churned_at`, the week of the last activity.
      - name: customers
        data_type: bigint
        description: Those of them whose whole weeks reach this far back.
      - name: weekly_mean
        data_type: double
        description: Their mean in that week, with a silent week as zero.
      - name: is_lost_only
        data_type: boolean
        description: False where the segment's profiles include customers still at risk, counted back from their latest week.
