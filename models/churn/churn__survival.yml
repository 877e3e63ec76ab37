models:
  - name: churn__survival
    description: >
      One row for each segment and month of tenure: the share of customers who stay that long. Empty
      where churn is inferred. A subscriber who comes back counts afresh.
    data_tests:
      - attrition.sound:
          name: churn__survival_is_sound
          arguments:
            grain: [segment, tenure_months]
            conditions:
              - survival between 0 and 1
              - survival between survival_lower and survival_upper
    columns:
      - {name: segment, data_type: string, description: "{{ doc('attrition', 'segment') }}"}
      - {name: tenure_months, data_type: integer, description: "Months since the customer started, from 1."}
      - {name: at_risk, data_type: bigint, description: Customers under observation in that month.}
      - {name: churned, data_type: bigint, description: Those who left in it.}
      - name: survival
        data_type: double
        description: "The share still there at its end, by the Kaplan-Meier method, which allows for customers who have not yet had the time."
      - name: survival_lower
        data_type: double
        description: The lower end of its 95% interval; null until someone has left.
      - {name: survival_upper, data_type: double, description: The upper end.}
