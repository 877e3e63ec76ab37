models:
  - name: churn__scores
    description: >
      One row for each customer still at risk on the as-of date. Churned and lapsed customers have none. The
      figures are those of customers__outlook; for whom to contact, see customers__actions.
    data_tests:
      - attrition.sound:
          name: churn__scores_is_sound
          arguments:
            grain: [segment, customer_id]
            conditions:
              - churn_probability between 0 and 1
              - priority >= 0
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
      - name: churn_probability
        data_type: double
        description: "{{ doc('attrition', 'customer_churn_probability') }}"
      - name: expected_value
        data_type: double
        description: >
          `expected_revenue_13w` in customers__outlook. It already allows for the chance of loss.
      - name: priority
        data_type: double
        description: >
          The probability times a quarter of `usual_yearly_revenue`; the probability alone with no revenue.
      - name: tenure_weeks
        data_type: integer
        description: Weeks since the customer started, rounded up.
      - name: last_active_on
        data_type: date
        description: "{{ doc('attrition', 'churn_last_active_on') }}"
      - name: priority_rank
        data_type: integer
        description: Position in the segment, with 1 the highest priority.
      - name: risk_rank
        data_type: integer
        description: Position in the segment by probability alone.
      - name: model
        data_type: string
        description: "{{ doc('attrition', 'churn_risk_model') }}"
      - name: reason_1
        data_type: string
        description: >
          With churn dates, what raises this score most above a typical customer's, in the customer's own figures.
          Where nothing does, or with no churn dates, their rhythm. It is not a cause.
      - name: reason_2
        data_type: string
        description: The second reason, if there is one.
      - name: reason_3
        data_type: string
        description: The third reason, if there is one.
      - name: likely_route
        data_type: string
        description: The route in churn__routes that their recent weeks resemble; empty if there is none.
      - name: route_warning_weeks
        data_type: double
        description: >
          That route's median warning in the weekly replay; empty where it could not be measured. With churn dates,
          it is 0 where its alarms are no better than chance.
      - name: route_warned_share
        data_type: double
        description: The share of that route's losses that had a warning.
      - name: is_deteriorating
        data_type: boolean
        description: Whether an alarm stands now; empty with no activity.
      - name: deteriorated_on
        data_type: date
        description: The day to which that alarm dates the change.
      - name: state
        data_type: string
        description: "{{ doc('attrition', 'customer_state') }}"
      - name: usual_yearly_revenue
        data_type: double
        description: "{{ doc('attrition', 'customer_usual_yearly_revenue') }}"
