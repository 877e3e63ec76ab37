models:
  - name: cohorts__repeat_purchase
    description: >
      One row for each segment, cohort and window of 30, 90 or 365 days, and one for all cohorts
      together: the share of buyers who ordered again on a later day. Subscription segments are left
      out. Filter on `is_all_cohorts` before adding rows.
    data_tests:
      - attrition.sound:
          name: cohorts__repeat_purchase_is_sound
          arguments:
            grain: [segment, "coalesce(cohort, date '1600-01-01')", within_days]
            conditions:
              - repeat_customers <= customers_followed and customers_followed <= customers
              - repeat_rate_lower <= repeat_rate and repeat_rate <= repeat_rate_upper
    columns:
      - {name: segment, data_type: string, description: "{{ doc('attrition', 'segment') }}"}
      - {name: cohort, data_type: date, description: The cohort's first day. Null for all together.}
      - name: is_all_cohorts
        data_type: boolean
        description: True for all cohorts together, which leaves out opening ones.
      - name: is_opening_cohort
        data_type: boolean
        description: True if its customers may have ordered before the data begins.
      - name: within_days
        data_type: integer
        description: The window, in days after the first order.
      - {name: customers, data_type: bigint, description: Customers with an order.}
      - name: customers_followed
        data_type: bigint
        description: Those whose window has ended by the as-of date.
      - name: repeat_customers
        data_type: bigint
        description: Those of them who ordered again within it.
      - name: repeat_rate
        data_type: double
        description: "`repeat_customers` over `customers_followed`."
      - name: repeat_rate_lower
        data_type: double
        description: The low end of its 95% Wilson interval.
      - {name: repeat_rate_upper, data_type: double, description: The high end.}
      - name: median_days_among_repeaters
        data_type: double
        description: The median days to a second order, among `repeat_customers`.
      - name: median_days_to_second_order
        data_type: integer
        description: >
          The days by which half of all the customers have ordered again (Kaplan-Meier), whatever
          the window. Null if half never have.
