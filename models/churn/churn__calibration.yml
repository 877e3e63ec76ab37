models:
  - name: churn__calibration
    description: >
      One row for each segment and risk decile of an out-of-time check. The scoring model is refitted on what was
      known 13 weeks before the as-of date, and its scores are compared with what followed.
    data_tests:
      - attrition.sound:
          name: churn__calibration_is_sound
          arguments:
            grain: [segment, decile]
            conditions:
              - lost <= customers
              - predicted between 0 and 1
    columns:
      - name: segment
        data_type: string
        description: "{{ doc('attrition', 'segment') }}"
      - name: decile
        data_type: integer
        description: From 1 to 10, the riskiest. Equal scores share a decile, so some may be absent.
      - name: basis
        data_type: string
        description: "{{ doc('attrition', 'churn_basis') }}"
      - name: scored_on
        data_type: date
        description: The first day of the 13 weeks checked.
      - name: customers
        data_type: bigint
        description: Customers at risk on that day.
      - name: lost
        data_type: bigint
        description: Those lost in the 13 weeks.
      - name: predicted
        data_type: double
        description: Their mean churn probability.
      - name: observed
        data_type: double
        description: The share lost.
      - name: observed_lower
        data_type: double
        description: Lower end of that share's 95% Wilson interval.
      - name: observed_upper
        data_type: double
        description: Upper end of that share's 95% Wilson interval.
      - name: model
        data_type: string
        description: "{{ doc('attrition', 'churn_risk_model') }}"
