models:
  - name: subscriptions__mrr
    description: >
      One row for each segment with subscriptions and each period: MRR, why it moved, and retention.
    data_tests:
      - attrition.sound:
          name: subscriptions__mrr_is_sound
          arguments: {grain: [segment, period]}
      - attrition.sound:
          name: subscriptions__mrr_bridge_adds_up
          arguments:
            conditions:
              - >-
                abs(previous_mrr + new_mrr + reactivation_mrr + expansion_mrr
                - contraction_mrr - churned_mrr - mrr) < 0.001
              - voluntary_churned_mrr + failed_payment_churned_mrr < churned_mrr + 0.001
      - attrition.sound:
          name: subscriptions__mrr_net_is_never_under_gross
          arguments:
            conditions:
              - net_retention_year >= gross_retention_year
              - gross_retention_year between 0 and 1
    columns:
      - {name: segment, data_type: string, description: "{{ doc('attrition', 'segment') }}"}
      - {name: period, data_type: date, description: "{{ doc('attrition', 'period') }}"}
      - &is_complete
        name: is_complete
        data_type: boolean
        description: "{{ doc('attrition', 'period_is_complete') }}"
      - &mrr {name: mrr, data_type: double, description: "{{ doc('attrition', 'subscription_mrr') }}"}
      - &previous_mrr {name: previous_mrr, data_type: double, description: MRR at the end of the period before.}
      - &new_mrr {name: new_mrr, data_type: double, description: From customers who had never had any.}
      - &opening_mrr
        name: opening_mrr
        data_type: double
        description: The part of new MRR that comes from customers who may be older than the data.
      - &reactivation_mrr
        name: reactivation_mrr
        data_type: double
        description: From customers who had left and are back.
      - &expansion_mrr
        name: expansion_mrr
        data_type: double
        description: What those who stayed pay more than they did.
      - &contraction_mrr
        name: contraction_mrr
        data_type: double
        description: "What those who stayed pay less, as a positive amount."
      - &churned_mrr
        name: churned_mrr
        data_type: double
        description: "What those whose last subscription ended had paid, as a positive amount."
      - &voluntary_churned_mrr
        name: voluntary_churned_mrr
        data_type: double
        description: The part of churned MRR known to be by choice.
      - &failed_payment_churned_mrr
        name: failed_payment_churned_mrr
        data_type: double
        description: The part known to follow a failed payment.
      - &mrr_year_ago
        name: mrr_year_ago
        data_type: double
        description: "MRR a year earlier, which is the base of both retention rates."
      - &customers
        name: customers
        data_type: bigint
        description: Customers with a subscription in force at the period's end.
      - &new_customers {name: new_customers, data_type: bigint, description: Those among them who had never had one.}
      - &reactivated_customers
        name: reactivated_customers
        data_type: bigint
        description: Those among them who had left and are back.
      - &churned_customers
        name: churned_customers
        data_type: bigint
        description: "Customers who had one at the end of the period before, and have none now."
      - &customer_churn_rate
        name: customer_churn_rate
        data_type: double
        description: Churned customers over the customers at the period's start; null in an open period.
      - &net_retention_year
        name: net_retention_year
        data_type: double
        description: "What the customers of a year ago pay now, over what they paid then. Null until both periods are complete."
      - &gross_retention_year
        name: gross_retention_year
        data_type: double
        description: "The same with each customer capped at what they paid then, so at most 1."
      - &has_price_history
        name: has_price_history
        data_type: boolean
        description: "False where the input holds only each latest price, so that past upgrades and downgrades are missing."

  - name: subscriptions__plan_mrr
    description: >
      The same for each plan. A change or a loss counts under the plan that the customer had before
      it, and retention under the plan of a year ago.
    data_tests:
      - attrition.sound:
          name: subscriptions__plan_mrr_is_sound
          arguments: {grain: [segment, plan, period]}
    columns:
      - {name: segment, data_type: string, description: "{{ doc('attrition', 'segment') }}"}
      - {name: plan, data_type: string, description: "{{ doc('attrition', 'subscription_plan') }}"}
      - {name: period, data_type: date, description: "{{ doc('attrition', 'period') }}"}
      - *is_complete
      - *mrr
      - *previous_mrr
      - *new_mrr
      - *opening_mrr
      - *reactivation_mrr
      - *expansion_mrr
      - *contraction_mrr
      - *churned_mrr
      - *voluntary_churned_mrr
      - *failed_payment_churned_mrr
      - *mrr_year_ago
      - *customers
      - *new_customers
      - *reactivated_customers
      - *churned_customers
      - *customer_churn_rate
      - *net_retention_year
      - *gross_retention_year
      - *has_price_history
      - name: moved_mrr
        data_type: double
        description: "MRR that customers brought from other plans, less what they took to them. It sums to zero over plans."
