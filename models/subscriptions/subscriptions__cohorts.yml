models:
  - name: subscriptions__cohorts
    description: >
      One row for each segment, cohort of subscribers and age: how many are left, and how much MRR.
    data_tests:
      - attrition.sound:
          name: subscriptions__cohorts_is_sound
          arguments:
            grain: [segment, cohort, age]
            conditions:
              - customers <= cohort_size
    columns:
      - {name: segment, data_type: string, description: "{{ doc('attrition', 'segment') }}"}
      - {name: cohort, data_type: date, description: The first day of the period in which the customers first paid.}
      - &age {name: age, data_type: integer, description: "{{ doc('attrition', 'age') }}"}
      - &period {name: period, data_type: date, description: "{{ doc('attrition', 'period') }}"}
      - &is_complete
        name: is_complete
        data_type: boolean
        description: "{{ doc('attrition', 'period_is_complete') }}"
      - &is_opening_cohort
        name: is_opening_cohort
        data_type: boolean
        description: "{{ doc('attrition', 'is_opening_cohort') }}"
      - &cohort_size
        name: cohort_size
        data_type: bigint
        description: Customers who first paid in the cohort's period.
      - &starting_mrr {name: starting_mrr, data_type: double, description: Their MRR on the day that each first paid.}
      - &customers
        name: customers
        data_type: bigint
        description: "Those with a subscription in force at the period's end, after a break or not."
      - &mrr {name: mrr, data_type: double, description: Their MRR then.}
      - &customer_retention
        name: customer_retention
        data_type: double
        description: Customers over the size of the cohort.
      - &mrr_retention
        name: mrr_retention
        data_type: double
        description: MRR over starting MRR. Upgrades can take it above 1.

  - name: subscriptions__plan_cohorts
    description: >
      The same for each plan that customers started on.
    data_tests:
      - attrition.sound:
          name: subscriptions__plan_cohorts_is_sound
          arguments: {grain: [segment, plan, cohort, age]}
    columns:
      - {name: segment, data_type: string, description: "{{ doc('attrition', 'segment') }}"}
      - {name: plan, data_type: string, description: "The first plan, or billing interval where plans have no names."}
      - {name: cohort, data_type: date, description: The first day of the period in which the customers first paid.}
      - *age
      - *period
      - *is_complete
      - *is_opening_cohort
      - *cohort_size
      - *starting_mrr
      - *customers
      - *mrr
      - *customer_retention
      - *mrr_retention
