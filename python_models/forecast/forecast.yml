models:
  - name: forecast_fit
    description: >
      Forecasts and backtests for each segment. `kind` names the struct column that a row fills.
    config:
      post_hook: "{{ attrition.stop_on_problem() }}"
      schema: "{{ 'internal' if target.profile_name == 'attrition' else 'attrition_internal' }}"
      contract: {enforced: false}
      enabled: &with_activity >-
        {{ (var('attrition_activity', none) is not none or var('attrition_cohorts', none) is not none
        or (var('attrition_customers', none) is none and var('attrition_predictions', none) is none
        and var('attrition_models', none) is none and var('attrition_ledger', none) is none
        and project_name == 'attrition'))
        | as_bool }}

seeds:
  - name: forecast_specifications
    description: >
      One row for each candidate forecast. Delete rows to narrow the choice, or add other windows.
    config:
      enabled: *with_activity
      column_types: {window_size: integer, is_floor: boolean}
    data_tests:
      - attrition.grain:
          arguments: {columns: [specification]}
      - attrition.holds:
          name: forecast_specifications_are_known
          arguments:
            conditions:
              - basis in ('level', 'survival', 'decay')
              - >-
                estimator in ('mean', 'recency_weighted', 'median', 'pooled', 'latest',
                'exponential', 'power', 'blend')
              - coalesce(window_size, 1) > 0
              - is_floor is not null
    columns:
      - {name: specification, description: The candidate's name.}
      - name: source
        description: Whose readings the estimator uses. A label only; the estimator decides.
      - name: basis
        description: What is forecast, a level, a share of age 0 (survival) or a step (decay).
      - {name: estimator, description: How the readings become one estimate.}
      - name: window_size
        description: How many of the latest cohorts, or own periods, are read. Empty means all.
      - name: is_floor
        description: The candidate that is used until there is evidence, and that wins ties.
