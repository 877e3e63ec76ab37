# Exposures and the semantic layer. Each is off with its domain, since it cannot depend on a model
# that is switched off, and in a host project. YAML can call no macro, and an anchor holds only
# within its file, so each rule is spelled out here once.
# tests/python/project/test_switches.py holds them to macros/inputs/declared_inputs.sql.
anchors:
  - &cohorts_is_shown >-
    {{ (project_name == 'attrition' and (var('attrition_activity', none) is not none
    or var('attrition_subscriptions', none) is not none or (var('attrition_customers', none) is none
    and var('attrition_cohorts', none) is none and var('attrition_predictions', none) is none
    and var('attrition_models', none) is none))) | as_bool }}
  - &triangle_is_shown >-
    {{ (project_name == 'attrition' and var('attrition_cohorts', none) is not none) | as_bool }}
  - &forecast_is_shown >-
    {{ (project_name == 'attrition' and (var('attrition_activity', none) is not none
    or var('attrition_subscriptions', none) is not none
    or var('attrition_cohorts', none) is not none or (var('attrition_customers', none) is none
    and var('attrition_predictions', none) is none and var('attrition_models', none) is none)))
    | as_bool }}
  - &churn_is_shown >-
    {{ (project_name == 'attrition' and (var('attrition_activity', none) is not none
    or var('attrition_subscriptions', none) is not none
    or var('attrition_customers', none) is not none or (var('attrition_cohorts', none) is none
    and var('attrition_predictions', none) is none and var('attrition_models', none) is none)))
    | as_bool }}
  - &audit_is_shown >-
    {{ (project_name == 'attrition' and (var('attrition_predictions', none) is not none or
    (var('attrition_activity', none) is none and var('attrition_subscriptions', none) is none
    and var('attrition_customers', none) is none and var('attrition_cohorts', none) is none
    and var('attrition_models', none) is none))) | as_bool }}
  - &ledger_is_shown >-
    {{ (project_name == 'attrition' and (var('attrition_predictions', none) is not none
    or var('attrition_models', none) is not none or (var('attrition_activity', none) is none
    and var('attrition_subscriptions', none) is none and var('attrition_customers', none) is none
    and var('attrition_cohorts', none) is none))) | as_bool }}

exposures:
  - &dashboard
    name: cohort_results
    label: Cohorts
    description: The report's charts of retention and growth, and dashboards on the published tables.
    type: dashboard
    owner: {name: Attrition}
    config: {enabled: *cohorts_is_shown}
    depends_on:
      - ref('attrition', 'cohorts__panel')
      - ref('attrition', 'cohorts__customer_value')
      - ref('attrition', 'cohorts__retention_curves')
      - ref('attrition', 'cohorts__growth_accounting')
      - ref('attrition', 'cohorts__breakdowns')
      - ref('attrition', 'cohorts__repeat_purchase')
      - ref('attrition', 'plan__payback')
      - ref('attrition', 'inputs__reconciliation')

  - <<: *dashboard
    name: subscription_results
    label: Subscriptions
    description: MRR and its bridge, retention by plan, and the renewals that are due.
    depends_on:
      - ref('attrition', 'subscriptions__mrr')
      - ref('attrition', 'subscriptions__plan_cohorts')
      - ref('attrition', 'subscriptions__renewals')

  - <<: *dashboard
    name: triangle_results
    label: Ready-made triangle
    description: The triangle that was given as an input.
    config: {enabled: *triangle_is_shown}
    depends_on:
      - ref('attrition', 'cohorts__triangle')

  - <<: *dashboard
    name: forecast_results
    label: Forecast
    description: The forecast, its backtest, plans, and the evidence on ageing cohorts.
    config: {enabled: *forecast_is_shown}
    depends_on:
      - ref('attrition', 'forecast__summary')
      - ref('attrition', 'forecast__totals')
      - ref('attrition', 'forecast__overall')
      - ref('attrition', 'forecast__cohorts')
      - ref('attrition', 'forecast__backtests')
      - ref('attrition', 'forecast__coverage')
      - ref('attrition', 'forecast__weights')
      - ref('attrition', 'forecast__revisions')
      - ref('attrition', 'plan__responses')
      - ref('attrition', 'plan__scenarios')
      - ref('attrition', 'plan__target')
      - ref('attrition', 'deep_age__deep_age_diagnostics')
      - ref('attrition', 'deep_age__deep_age_methods')
      - ref('attrition', 'forecast_grid__selection_strategies')
      - ref('attrition', 'forecast_grid__winning_family_by_age')
      - ref('attrition', 'forecast_grid__source_evidence_by_age')

  - <<: *dashboard
    name: churn_results
    label: Churn
    description: The lists to contact, hazard ratios, routes and warning.
    config: {enabled: *churn_is_shown}
    depends_on:
      - ref('attrition', 'customers__actions')
      - ref('attrition', 'customers__outlook')
      - ref('attrition', 'churn__scores')
      - ref('attrition', 'churn__revenue_at_risk')
      - ref('attrition', 'churn__model_comparison')
      - ref('attrition', 'churn__hazard_ratios')
      - ref('attrition', 'churn__calibration')
      - ref('attrition', 'churn__survival')
      - ref('attrition', 'churn__cumulative_incidence')
      - ref('attrition', 'cohorts__survivorship')
      - ref('attrition', 'churn__route_profiles')
      - ref('attrition', 'churn__warning_horizons')

  - <<: *dashboard
    name: audit_results
    label: Audit
    description: Both hit rates, their gap, the leaderboard and the candidate rules.
    config: {enabled: *audit_is_shown}
    depends_on:
      - ref('attrition', 'audit__summary')
      - ref('attrition', 'audit__cohort_rates')
      - ref('attrition', 'audit__retirement_gap')
      - ref('attrition', 'audit__status_rates')
      - ref('attrition', 'audit__model_rates')
      - ref('attrition', 'audit__state_intervals')
      - ref('attrition', 'audit__retirement_rules')

  - <<: *dashboard
    name: ledger_results
    label: Ledger
    description: The state of the three invariants.
    config: {enabled: *ledger_is_shown}
    depends_on:
      - ref('attrition', 'ledger__violations')

semantic_models:
  - name: panel_cells
    description: The cohort panel. Its measures leave out the open period.
    model: ref('attrition', 'cohorts__panel')
    config: &with_activity
      enabled: *cohorts_is_shown
    primary_entity: cell
    entities: &segment
      - {name: segment, type: foreign}
    defaults: {agg_time_dimension: period}
    dimensions:
      - &period {name: period, type: time, type_params: {time_granularity: day}}
      - {name: cohort, type: time, type_params: {time_granularity: day}}
      - {name: age, type: categorical}
    measures:
      - {name: net_revenue, expr: case when is_complete then revenue end, agg: sum}
      - {name: active_periods, expr: case when is_complete then active_customers end, agg: sum}
      - {name: paying_periods, expr: case when is_complete then paying_customers end, agg: sum}
      - {name: cohort_active, expr: case when is_complete and not is_opening_cohort then active_customers end, agg: sum}
      - {name: cohort_members, expr: case when is_complete and not is_opening_cohort then cohort_size end, agg: sum}

  - name: period_flows
    description: Growth accounting, in the periods whose losses are known.
    model: ref('attrition', 'cohorts__growth_accounting')
    config: *with_activity
    primary_entity: flow
    entities: *segment
    defaults: {agg_time_dimension: period}
    dimensions: [*period]
    measures:
      - {name: active_again, expr: case when lapsed_customers is not null then retained_customers end, agg: sum}
      - {name: active_before, expr: retained_customers + lapsed_customers, agg: sum}

  - name: revenue_years
    description: What the customers who paid a year earlier pay now.
    model: ref('attrition', 'cohorts__revenue_retention')
    config: *with_activity
    primary_entity: revenue_year
    entities: *segment
    defaults: {agg_time_dimension: period}
    dimensions: [*period]
    # The mart has two lookbacks, one period and one year, unless the period is a year.
    measures:
      - name: base_revenue
        expr: "base_revenue * case when lookback_periods > 1 or {{ var('attrition_grain', '') | trim | lower == 'year' }} then 1 end"
        agg: sum
      - name: base_revenue_now
        expr: "revenue * case when lookback_periods > 1 or {{ var('attrition_grain', '') | trim | lower == 'year' }} then 1 end"
        agg: sum
      - name: base_revenue_kept
        expr: "capped_revenue * case when lookback_periods > 1 or {{ var('attrition_grain', '') | trim | lower == 'year' }} then 1 end"
        agg: sum

  - name: mrr_periods
    description: The MRR bridge. MRR and subscribers are levels, so a span of periods gives its last.
    model: ref('attrition', 'subscriptions__mrr')
    config: *with_activity
    primary_entity: mrr_period
    entities: *segment
    defaults: {agg_time_dimension: period}
    dimensions: [*period]
    measures:
      - {name: mrr, agg: sum, non_additive_dimension: &closing {name: period, window_choice: max}}
      - {name: subscribers, expr: customers, agg: sum, non_additive_dimension: *closing}
      - {name: new_mrr, agg: sum}
      - {name: reactivation_mrr, agg: sum}
      - {name: expansion_mrr, agg: sum}
      - {name: contraction_mrr, agg: sum}
      - {name: churned_mrr, agg: sum}
      - {name: subscribers_lost, expr: case when is_complete then churned_customers end, agg: sum}
      - name: subscribers_before
        expr: case when is_complete then customers - new_customers - reactivated_customers + churned_customers end
        agg: sum

  - name: scored_customers
    description: >
      The customers still at risk on the as-of date. This is one snapshot, so its time is each
      customer's latest activity, not the date of a score.
    model: ref('attrition', 'churn__scores')
    config: &with_customers
      enabled: *churn_is_shown
    primary_entity: scored_customer
    entities:
      - {name: segment, type: foreign}
    defaults: {agg_time_dimension: last_active_on}
    dimensions:
      - {name: last_active_on, type: time, type_params: {time_granularity: day}}
    measures:
      - {name: customers_at_risk, expr: customer_id, agg: count}
      - {name: expected_losses, expr: churn_probability, agg: sum}
      - {name: revenue_at_risk, expr: churn_probability * usual_yearly_revenue / 4, agg: sum}

  - name: audit_months
    description: Graded predictions by the month in which they were made.
    model: ref('attrition', 'audit__retirement_gap')
    config: &with_predictions
      enabled: *audit_is_shown
    primary_entity: audit_month
    defaults: {agg_time_dimension: made_in}
    dimensions:
      - {name: made_in, expr: month, type: time, type_params: {time_granularity: month}}
    measures:
      - {name: graded_predictions, expr: n, agg: sum}
      - {name: hits, expr: n * all_cohort_rate, agg: sum}
      - {name: live_predictions, expr: live_n, agg: sum}
      - {name: live_hits, expr: live_n * live_only_rate, agg: sum}

metrics:
  - &cohort_part
    name: net_revenue
    label: Net revenue in complete periods
    type: simple
    type_params: {measure: net_revenue}
    config: *with_activity
  - {<<: *cohort_part, name: active_periods, label: Active customer-periods, type_params: {measure: active_periods}}
  - {<<: *cohort_part, name: paying_periods, label: Paying customer-periods, type_params: {measure: paying_periods}}
  - {<<: *cohort_part, name: cohort_active, label: Active customer-periods of known age, type_params: {measure: cohort_active}}
  - {<<: *cohort_part, name: cohort_members, label: Customer-periods of known age, type_params: {measure: cohort_members}}
  - {<<: *cohort_part, name: active_again, label: Active in this period and the last, type_params: {measure: active_again}}
  - {<<: *cohort_part, name: active_before, label: Active in the last period, type_params: {measure: active_before}}
  - {<<: *cohort_part, name: base_revenue, label: Revenue a year earlier, type_params: {measure: base_revenue}}
  - {<<: *cohort_part, name: base_revenue_now, label: Those customers' revenue now, type_params: {measure: base_revenue_now}}
  - {<<: *cohort_part, name: base_revenue_kept, label: Their revenue without expansion, type_params: {measure: base_revenue_kept}}
  - {<<: *cohort_part, name: mrr, label: Monthly recurring revenue, type_params: {measure: mrr}}
  - {<<: *cohort_part, name: subscribers, label: Subscribers, type_params: {measure: subscribers}}
  - {<<: *cohort_part, name: new_mrr, label: New MRR, type_params: {measure: new_mrr}}
  - {<<: *cohort_part, name: reactivation_mrr, label: Reactivation MRR, type_params: {measure: reactivation_mrr}}
  - {<<: *cohort_part, name: expansion_mrr, label: Expansion MRR, type_params: {measure: expansion_mrr}}
  - {<<: *cohort_part, name: contraction_mrr, label: Contraction MRR, type_params: {measure: contraction_mrr}}
  - {<<: *cohort_part, name: churned_mrr, label: Churned MRR, type_params: {measure: churned_mrr}}
  - {<<: *cohort_part, name: subscribers_lost, label: Subscribers lost, type_params: {measure: subscribers_lost}}
  - {<<: *cohort_part, name: subscribers_before, label: Subscribers at a period's start, type_params: {measure: subscribers_before}}

  - &ratio
    name: cohort_retention
    label: Cohort retention
    description: The share of a cohort that is active, without the opening cohort. Group it by age.
    type: ratio
    type_params: {numerator: cohort_active, denominator: cohort_members}
    config: *with_activity

  - <<: *ratio
    name: period_retention
    label: Period retention
    description: The share of one period's active customers who are active in the next.
    type_params: {numerator: active_again, denominator: active_before}

  - <<: *ratio
    name: conversion_rate
    label: Conversion rate
    description: The share of a period's active customers who pay in it.
    type_params: {numerator: paying_periods, denominator: active_periods}

  - <<: *ratio
    name: revenue_per_payer
    label: Revenue per payer
    description: A period's net revenue for each customer who pays in it.
    type_params: {numerator: net_revenue, denominator: paying_periods}

  - <<: *ratio
    name: net_revenue_retention
    label: Net revenue retention
    description: What the customers who paid a year earlier pay now, over what they paid then.
    type_params: {numerator: base_revenue_now, denominator: base_revenue}

  - <<: *ratio
    name: gross_revenue_retention
    label: Gross revenue retention
    description: Net revenue retention, with each customer held between zero and what they paid then.
    type_params: {numerator: base_revenue_kept, denominator: base_revenue}

  - <<: *ratio
    name: subscriber_churn_rate
    label: Subscriber churn rate
    description: The share of the subscribers at a period's start who have left by its end.
    type_params: {numerator: subscribers_lost, denominator: subscribers_before}

  - &churn_part
    name: customers_at_risk
    label: Customers at risk
    type: simple
    type_params: {measure: customers_at_risk}
    config: *with_customers
  - {<<: *churn_part, name: expected_losses, label: Expected losses in 13 weeks, type_params: {measure: expected_losses}}
  - <<: *churn_part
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

  - &audit_part
    name: graded_predictions
    label: Graded predictions
    type: simple
    type_params: {measure: graded_predictions}
    config: *with_predictions
  - {<<: *audit_part, name: hits, label: Hits, type_params: {measure: hits}}
  - {<<: *audit_part, name: live_predictions, label: Predictions of live models, type_params: {measure: live_predictions}}
  - {<<: *audit_part, name: live_hits, label: Hits of live models, type_params: {measure: live_hits}}

  - name: all_cohort_hit_rate
    label: "Hit rate, all models"
    description: Hits over graded predictions, with retired and deleted models included.
    type: ratio
    type_params: {numerator: hits, denominator: graded_predictions}
    config: *with_predictions

  - name: live_only_hit_rate
    label: "Hit rate, survivors only"
    description: The rate of the models that are still live. Show it only beside all_cohort_hit_rate.
    type: ratio
    type_params: {numerator: live_hits, denominator: live_predictions}
    config: *with_predictions

  - name: retirement_gap
    label: Retirement gap
    description: What counting only live models adds to the hit rate.
    type: derived
    type_params:
      expr: live_only_hit_rate - all_cohort_hit_rate
      metrics: [{name: live_only_hit_rate}, {name: all_cohort_hit_rate}]
    config: *with_predictions

saved_queries:
  - name: hit_rates
    description: Both hit rates and their gap, by month.
    query_params:
      metrics: [all_cohort_hit_rate, live_only_hit_rate, retirement_gap, graded_predictions]
      group_by: ["TimeDimension('metric_time', 'month')"]
    config: *with_predictions
