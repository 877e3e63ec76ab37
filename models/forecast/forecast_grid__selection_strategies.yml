models:
  - name: forecast_grid__selection_strategies
    description: >
      One row for each segment, metric and strategy: its error on existing cohorts at the held-out
      origins, having chosen only on outcomes known at each. The control is `floor`.
    data_tests:
      - attrition.sound:
          name: forecast_grid__selection_strategies_is_sound
          arguments: {grain: [segment, metric, strategy]}
    columns:
      - {name: segment, data_type: string, description: "{{ doc('attrition', 'segment') }}"}
      - {name: metric, data_type: string, description: "{{ doc('attrition', 'forecast_metric') }}"}
      - name: strategy
        data_type: string
        description: >
          `floor`, `per_metric`, `per_age_band`, `per_cell`, `per_family`, `handover_age`, `oracle`,
          and `combined` (or `pinned`, under a pin or handover, or `contracts`).
      - name: uses_hindsight
        data_type: boolean
        description: >
          True for the oracle, which saw the outcomes it is scored on and so cannot be had.
      - name: is_published
        data_type: boolean
        description: True for the strategy behind `forecast__cohorts`.
      - name: origins
        data_type: bigint
        description: "{{ doc('attrition', 'forecast_origins') }}"
      - {name: cells, data_type: bigint, description: "{{ doc('attrition', 'forecast_cells') }}"}
      - name: excluded_cells
        data_type: bigint
        description: "{{ doc('attrition', 'forecast_excluded_cells') }}"
      - {name: mape, data_type: double, description: "{{ doc('attrition', 'forecast_mape') }}"}
      - {name: wape, data_type: double, description: "{{ doc('attrition', 'forecast_wape') }}"}
      - {name: bias, data_type: double, description: "{{ doc('attrition', 'forecast_bias') }}"}
      - name: total_wape
        data_type: double
        description: "{{ doc('attrition', 'forecast_total_wape') }}"
      - {name: margin, data_type: double, description: "{{ doc('attrition', 'forecast_margin') }}"}
      - name: is_margin_resolved
        data_type: boolean
        description: "{{ doc('attrition', 'forecast_is_margin_resolved') }}"
      - {name: total_margin, data_type: double, description: The margin in `total_wape`.}
      - name: is_total_margin_resolved
        data_type: boolean
        description: The same test for that margin.
