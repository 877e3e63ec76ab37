semantic_models:
  - name: audit_months
    description: Graded predictions by the month in which they were made.
    model: ref('attrition', 'audit__retirement_gap')
    config: &with_predictions
      enabled: >-
        {{ (project_name == 'attrition' and (var('attrition_predictions', none) is not none
        or (var('attrition_activity', none) is none and var('attrition_customers', none) is none
        and var('attrition_cohorts', none) is none and var('attrition_models', none) is none
        and var('attrition_ledger', none) is none))) | as_bool }}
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
  - &part
    name: graded_predictions
    label: Graded predictions
    type: simple
    type_params: {measure: graded_predictions}
    config: *with_predictions
  - {<<: *part, name: hits, label: Hits, type_params: {measure: hits}}
  - {<<: *part, name: live_predictions, label: Predictions of live models, type_params: {measure: live_predictions}}
  - {<<: *part, name: live_hits, label: Hits of live models, type_params: {measure: live_hits}}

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
