models:
  - name: churn__lapsed_customers
    description: >
      One row for each customer silent for so long that few like them return. Empty when churned_at is given.
    data_tests:
      - attrition.sound:
          name: churn__lapsed_customers_is_sound
          arguments:
            grain: [segment, customer_id]
            conditions:
              - silent_weeks >= lapsed_after_weeks
              - lapsed_after_weeks >= 13
              - peer_return_rate between 0 and 0.25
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
      - name: last_active_on
        data_type: date
        description: "{{ doc('attrition', 'churn_last_active_on') }}"
      - name: silent_weeks
        data_type: integer
        description: Whole weeks without activity up to the as-of date.
      - name: peer_group
        data_type: string
        description: Who the customer is compared with, by number of active weeks.
      - name: lapsed_after_weeks
        data_type: integer
        description: >
          The silence at which they lapsed: their group's, unless their own rhythm calls for a longer or a shorter
          one.
      - name: peer_return_rate
        data_type: double
        description: >
          The share of the group that returned within 13 weeks of reaching that silence; empty where it was not the
          group's.
      - name: lifetime_revenue
        data_type: double
        description: Net revenue to date; empty with no revenue.
