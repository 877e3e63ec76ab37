models:
  - name: subscriptions__renewals
    description: >
      One row for each subscriber and day on which a subscription of theirs next renews. Its MRR adds
      up to today's.
    data_tests:
      - attrition.sound:
          name: subscriptions__renewals_is_sound
          arguments:
            grain: [segment, customer_id, renews_on]
            conditions:
              - renewal_probability between 0 and 1
              - ends_on > renews_on or ends_on is null or renewal_probability = 0
    columns:
      - {name: segment, data_type: string, description: "{{ doc('attrition', 'segment') }}"}
      - {name: customer_id, data_type: string, description: "{{ doc('attrition', 'customer_id') }}"}
      - {name: renews_on, data_type: date, description: The day on which the next bill is due.}
      - {name: plan, data_type: string, description: "{{ doc('attrition', 'subscription_plan') }}"}
      - {name: billing_interval, data_type: string, description: Such as monthly or yearly.}
      - {name: mrr, data_type: double, description: The monthly worth of what is due for renewal.}
      - {name: amount, data_type: double, description: "The next bill, at today's price."}
      - name: renewal_probability
        data_type: double
        description: The chance that it renews; 0 if notice has been given to end by then.
      - {name: mrr_at_risk, data_type: double, description: MRR times the chance that it does not.}
      - {name: has_given_notice, data_type: boolean, description: Whether notice had been given by the as-of date.}
      - {name: ends_on, data_type: date, description: The day on which that notice takes effect.}
      - name: has_failed_payment
        data_type: boolean
        description: Whether an attempt to collect this renewal has failed.
      - {name: is_overdue, data_type: boolean, description: "Whether the bill is late or has failed, and is not yet given up on."}
