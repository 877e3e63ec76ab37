models:
  - name: churn__model_calibration
    description: >
      One row for each segment, model, horizon and risk decile of the held-out customers in the `by_customer`
      split. A horizon that the data do not reach has no rows.
    data_tests:
      - attrition.sound:
          name: churn__model_calibration_is_sound
          arguments:
            grain: [segment, model, horizon_weeks, decile]
            conditions:
              - predicted between 0 and 1
              - observed between observed_lower and observed_upper
    columns:
      - name: segment
        data_type: string
        description: "{{ doc('attrition', 'segment') }}"
      - name: model
        data_type: string
        description: "{{ doc('attrition', 'churn_risk_model') }}"
      - name: horizon_weeks
        data_type: integer
        description: 13, 26 or 52. With churn inferred, being lost means no activity for that long.
      - name: decile
        data_type: integer
        description: From 1 to 10, the riskiest. Equal scores share a decile, so some may be absent.
      - name: basis
        data_type: string
        description: "{{ doc('attrition', 'churn_basis') }}"
      - name: customers
        data_type: bigint
        description: Held-out customers in the decile.
      - name: predicted
        data_type: double
        description: Their mean probability of being lost by the horizon.
      - name: observed
        data_type: double
        description: The Kaplan-Meier estimate of the share lost.
      - name: observed_lower
        data_type: double
        description: Lower end of its 95% log-log interval.
      - name: observed_upper
        data_type: double
        description: Upper end of its 95% log-log interval.
      - name: is_inside
        data_type: boolean
        description: Whether the prediction is in the interval. One in twenty misses by chance.
