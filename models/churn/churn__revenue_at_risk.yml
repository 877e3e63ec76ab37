models:
  - name: churn__revenue_at_risk
    description: >
      One row for each segment with scores: what its scored customers put at risk over 13 weeks, and how a
      contact list by priority differs from one by risk alone.
    data_tests:
      - attrition.sound:
          name: churn__revenue_at_risk_is_sound
          arguments:
            grain: [segment]
            conditions:
              - list_overlap between 0 and 1
              - expected_losses <= customers
    columns:
      - name: segment
        data_type: string
        description: "{{ doc('attrition', 'segment') }}"
      - name: basis
        data_type: string
        description: "{{ doc('attrition', 'churn_basis') }}"
      - name: customers
        data_type: bigint
        description: Customers scored.
      - name: lapsed_customers
        data_type: bigint
        description: Customers left out of every figure here because they have already lapsed.
      - name: expected_losses
        data_type: double
        description: The sum of the churn probabilities.
      - name: expected_value
        data_type: double
        description: The sum of the expected values; empty with no revenue.
      - name: revenue_at_risk
        data_type: double
        description: >
          The sum of the priorities; empty with no revenue. The expected values and the forecast already allow for
          it.
      - name: revenue_share_without_customer
        data_type: double
        description: >
          The share of net revenue to date, over all segments, on rows with no customer. None of it is in these
          figures.
      - name: list_size
        data_type: integer
        description: A tenth of the customers, rounded up, and at most 1,000.
      - name: list_overlap
        data_type: double
        description: The share of the top list_size by priority who are also in the top list_size by risk.
      - name: revenue_at_risk_in_priority_list
        data_type: double
        description: The revenue at risk of the top list_size by priority.
      - name: revenue_at_risk_in_risk_list
        data_type: double
        description: The revenue at risk of the top list_size by risk alone.
      - name: overdue_customers
        data_type: bigint
        description: >
          The scored customers who are past their usual gap or paid period.
      - name: overdue_yearly_revenue
        data_type: double
        description: >
          Their usual yearly revenue; empty with no revenue.
