semantic_models:
  - name: panel_cells
    description: The cohort panel. Its measures leave out the open period.
    model: ref('attrition', 'cohorts__panel')
    config: &with_activity
      enabled: >-
        {{ (project_name == 'attrition' and (var('attrition_activity', none) is not none
        or (var('attrition_customers', none) is none and var('attrition_cohorts', none) is none
        and var('attrition_predictions', none) is none and var('attrition_models', none) is none
        and var('attrition_ledger', none) is none))) | as_bool }}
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

metrics:
  - &part
    name: net_revenue
    label: Net revenue in complete periods
    type: simple
    type_params: {measure: net_revenue}
    config: *with_activity
  - {<<: *part, name: active_periods, label: Active customer-periods, type_params: {measure: active_periods}}
  - {<<: *part, name: paying_periods, label: Paying customer-periods, type_params: {measure: paying_periods}}
  - {<<: *part, name: cohort_active, label: Active customer-periods of known age, type_params: {measure: cohort_active}}
  - {<<: *part, name: cohort_members, label: Customer-periods of known age, type_params: {measure: cohort_members}}
  - {<<: *part, name: active_again, label: Active in this period and the last, type_params: {measure: active_again}}
  - {<<: *part, name: active_before, label: Active in the last period, type_params: {measure: active_before}}
  - {<<: *part, name: base_revenue, label: Revenue a year earlier, type_params: {measure: base_revenue}}
  - {<<: *part, name: base_revenue_now, label: Those customers' revenue now, type_params: {measure: base_revenue_now}}
  - {<<: *part, name: base_revenue_kept, label: Their revenue without expansion, type_params: {measure: base_revenue_kept}}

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
