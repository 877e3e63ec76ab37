# One for each set of inputs, since an exposure cannot depend on a model that is switched off.
exposures:
  - &dashboard
    name: cohort_results
    label: Cohorts
    description: The report's charts of retention and growth, and dashboards on the published tables.
    type: dashboard
    owner: {name: Attrition}
    config:
      enabled: >-
        {{ (project_name == 'attrition' and (var('attrition_activity', none) is not none
        or (var('attrition_customers', none) is none and var('attrition_cohorts', none) is none
        and var('attrition_predictions', none) is none and var('attrition_models', none) is none
        and var('attrition_ledger', none) is none))) | as_bool }}
    depends_on:
      - ref('attrition', 'cohorts__panel')
      - ref('attrition', 'cohorts__customer_value')
      - ref('attrition', 'cohorts__retention_curves')
      - ref('attrition', 'cohorts__growth_accounting')

  - <<: *dashboard
    name: triangle_results
    label: Ready-made triangle
    description: The triangle that was given as an input.
    config:
      enabled: "{{ (project_name == 'attrition' and var('attrition_cohorts', none) is not none) | as_bool }}"
    depends_on:
      - ref('attrition', 'cohorts__triangle')

  - <<: *dashboard
    name: forecast_results
    label: Forecast
    description: The forecast, its backtest and the evidence on ageing cohorts.
    config:
      enabled: >-
        {{ (project_name == 'attrition' and (var('attrition_activity', none) is not none
        or var('attrition_cohorts', none) is not none
        or (var('attrition_customers', none) is none and var('attrition_predictions', none) is none
        and var('attrition_models', none) is none and var('attrition_ledger', none) is none)))
        | as_bool }}
    depends_on:
      - ref('attrition', 'forecast__summary')
      - ref('attrition', 'forecast__totals')
      - ref('attrition', 'forecast__cohorts')
      - ref('attrition', 'forecast__backtests')
      - ref('attrition', 'forecast__coverage')
      - ref('attrition', 'deep_age__deep_age_diagnostics')
      - ref('attrition', 'deep_age__deep_age_methods')
      - ref('attrition', 'forecast_grid__selection_strategies')
      - ref('attrition', 'forecast_grid__winning_family_by_age')
      - ref('attrition', 'forecast_grid__source_evidence_by_age')

  - <<: *dashboard
    name: churn_results
    label: Churn
    description: The priority list, hazard ratios, routes and warning.
    config:
      enabled: >-
        {{ (project_name == 'attrition' and (var('attrition_activity', none) is not none
        or var('attrition_customers', none) is not none
        or (var('attrition_cohorts', none) is none and var('attrition_predictions', none) is none
        and var('attrition_models', none) is none and var('attrition_ledger', none) is none)))
        | as_bool }}
    depends_on:
      - ref('attrition', 'churn__scores')
      - ref('attrition', 'churn__revenue_at_risk')
      - ref('attrition', 'churn__model_comparison')
      - ref('attrition', 'churn__hazard_ratios')
      - ref('attrition', 'churn__calibration')
      - ref('attrition', 'churn__route_profiles')
      - ref('attrition', 'churn__warning_horizons')

  - <<: *dashboard
    name: audit_results
    label: Audit
    description: Both hit rates, their gap, the leaderboard and the candidate rules.
    config:
      enabled: >-
        {{ (project_name == 'attrition' and (var('attrition_predictions', none) is not none
        or (var('attrition_activity', none) is none and var('attrition_customers', none) is none
        and var('attrition_cohorts', none) is none and var('attrition_models', none) is none
        and var('attrition_ledger', none) is none))) | as_bool }}
    depends_on:
      - ref('attrition', 'audit__summary')
      - ref('attrition', 'audit__cohort_rates')
      - ref('attrition', 'audit__retirement_gap')
      - ref('attrition', 'audit__status_rates')
      - ref('attrition', 'audit__model_rates')
      - ref('attrition', 'audit__retirement_rules')

  - <<: *dashboard
    name: ledger_results
    label: Ledger
    description: The state of the three invariants.
    config:
      enabled: >-
        {{ (project_name == 'attrition' and (var('attrition_models', none) is not none
        or (var('attrition_activity', none) is none and var('attrition_customers', none) is none
        and var('attrition_cohorts', none) is none and var('attrition_predictions', none) is none
        and var('attrition_ledger', none) is none))) | as_bool }}
    depends_on:
      - ref('attrition', 'ledger__violations')
