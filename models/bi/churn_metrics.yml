semantic_models:
  - name: scored_customers
    description: >
      The customers still at risk on the as-of date. This is one snapshot, so its time is each
      customer's latest activity, not the date of a score.
    model: ref('attrition', 'churn__scores')
    config: &with_customers
      enabled: >-
        {{ (project_name == 'attrition' and (var('attrition_activity', none) is not none
        or var('attrition_customers', none) is not none
        or (var('attrition_cohorts', none) is none and var('attrition_predictions', none) is none
        and var('attrition_models', none) is none and var('attrition_ledger', none) is none)))
        | as_bool }}
    primary_entity: scored_customer
    entities:
      - {name: segment, type: foreign}
    defaults: {agg_time_dimension: last_active_on}
    dimensions:
      - {name: last_active_on, type: time, type_params: {time_granularity: day}}
    measures:
      - {name: customers_at_risk, expr: customer_id, agg: count}
      - {name: expected_losses, expr: churn_probability, agg: sum}
      - {name: revenue_at_risk, expr: churn_probability * expected_value, agg: sum}

metrics:
  - &part
    name: customers_at_risk
    label: Customers at risk
    type: simple
    type_params: {measure: customers_at_risk}
    config: *with_customers
  - {<<: *part, name: expected_losses, label: Expected losses in 13 weeks, type_params: {measure: expected_losses}}
  - <<: *part
    name: revenue_at_risk
    label: Revenue at risk at past spending rates
    description: >
      Each customer's chance of loss in 13 weeks, times 13 weeks of their lifetime spending rate.
      It is no forecast of lost revenue.
    type_params: {measure: revenue_at_risk}

  - name: expected_churn_rate
    label: Expected churn rate
    description: The share of customers at risk who are expected to be lost in the next 13 weeks.
    type: ratio
    type_params: {numerator: expected_losses, denominator: customers_at_risk}
    config: *with_customers
