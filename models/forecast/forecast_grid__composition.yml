models:
  - name: forecast_grid__composition
    description: >
      One row for each segment, metric, strategy and route: the error of period totals, new cohorts
      included, at the held-out origins. The control is the floor's direct route.
    data_tests:
      - attrition.sound:
          name: forecast_grid__composition_is_sound
          arguments: {grain: [segment, metric, strategy, route]}
    columns:
      - {name: segment, data_type: string, description: "{{ doc('attrition', 'segment') }}"}
      - {name: metric, data_type: string, description: "{{ doc('attrition', 'forecast_metric') }}"}
      - name: strategy
        data_type: string
        description: >
          `floor`, `per_metric`, and `combined`, `pinned` or `contracts`.
      - name: route
        data_type: string
        description: >
          `direct` forecasts the metric itself. `composed` multiplies forecasts of active customers,
          conversion and revenue per payer.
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
      - {name: margin, data_type: double, description: "{{ doc('attrition', 'forecast_margin') }}"}
      - name: is_margin_resolved
        data_type: boolean
        description: "{{ doc('attrition', 'forecast_is_margin_resolved') }}"
