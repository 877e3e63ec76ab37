models:
  - name: customers__actions
    description: >
      One row for each customer worth contacting, on one of two lists that are ranked across segments. The rank is
      by what is at stake, and does not say whom a contact would persuade.
    data_tests:
      - attrition.sound:
          name: customers__actions_is_sound
          arguments:
            grain: [segment, customer_id]
            conditions:
              - (list = 'keep') = (state = 'active')
              - coalesce(reason, '') != ''
              - revenue_at_stake between 0 and usual_yearly_revenue + 1e-6
    columns:
      - name: list
        data_type: string
        description: >
          `keep` holds valuable customers who are slipping, at high risk or coming up for renewal. `win_back` holds
          those who are overdue or lapsed, and worth a try.
      - name: rank
        data_type: integer
        description: >
          Position on the list, with 1 the most at stake.
      - name: segment
        data_type: string
        description: "{{ doc('attrition', 'segment') }}"
      - name: customer_id
        data_type: string
        description: "{{ doc('attrition', 'customer_id') }}"
      - name: state
        data_type: string
        description: "{{ doc('attrition', 'customer_state') }}"
      - name: revenue_at_stake
        data_type: double
        description: >
          `usual_yearly_revenue` times the chance of losing them, plus what a slipping customer has already cut
          back if they stay. Empty with no revenue, where active days take its place in the rank.
      - name: reason
        data_type: string
        description: >
          Why they are listed, in their own figures.
      - name: is_new
        data_type: boolean
        description: >
          Whether they would not have been on this list four weeks earlier. Empty for a table of tenures, which has
          no dates.
      - name: churn_probability
        data_type: double
        description: "{{ doc('attrition', 'customer_churn_probability') }}"
      - name: usual_yearly_revenue
        data_type: double
        description: "{{ doc('attrition', 'customer_usual_yearly_revenue') }}"
      - name: last_active_on
        data_type: date
        description: "{{ doc('attrition', 'churn_last_active_on') }}"
