models:
  - name: customers__outlook
    description: >
      One row for every customer ever seen, with their state and what they are expected to spend. In each segment
      of buyers, the expected revenue of those who joined by the last complete period adds up to `existing_cohorts`
      in forecast__totals. A subscriber's comes from their renewals.
    data_tests:
      - attrition.sound:
          name: customers__outlook_is_sound
          arguments:
            grain: [segment, customer_id]
            conditions:
              - state is not null and state in ('active', 'overdue', 'lapsed')
              - churn_probability between 0 and 1
              - expected_revenue_13w between 0 and expected_revenue_52w + 1e-6
              - lifetime_value between 0 and lifetime_value_years * expected_revenue_52w + 1e-6
    columns:
      - name: segment
        data_type: string
        description: "{{ doc('attrition', 'segment') }}"
      - name: customer_id
        data_type: string
        description: "{{ doc('attrition', 'customer_id') }}"
      - name: state
        data_type: string
        description: "{{ doc('attrition', 'customer_state') }}"
      - name: churn_probability
        data_type: double
        description: "{{ doc('attrition', 'customer_churn_probability') }}"
      - name: expected_revenue_13w
        data_type: double
        description: >
          Net revenue expected in the 13 weeks after the as-of date, allowing for the chance that they leave. Empty
          with no revenue.
      - name: expected_revenue_52w
        data_type: double
        description: >
          The same over 52 weeks.
      - name: lifetime_value
        data_type: double
        description: >
          Expected revenue over the next `lifetime_value_years`, discounted at `attrition_discount_rate`. It is
          revenue, not profit, and leaves out the past.
      - name: lifetime_value_years
        data_type: integer
        description: >
          The horizon of `lifetime_value`.
      - name: usual_yearly_revenue
        data_type: double
        description: "{{ doc('attrition', 'customer_usual_yearly_revenue') }}"
      - name: last_active_on
        data_type: date
        description: "{{ doc('attrition', 'churn_last_active_on') }}"
      - name: usual_gap_days
        data_type: double
        description: >
          The mean gap between their active days. Empty with fewer than two, and for a subscriber.
      - name: overdue_after_days
        data_type: integer
        description: >
          The silence beyond which they are overdue. Weeks that were quiet for everyone count for less.
      - name: rhythm
        data_type: string
        description: >
          Their habit in words, such as `Orders about every 3 weeks; last order 5 days ago`.
