models:
  - name: forecast_grid__window_by_horizon
    description: >
      One row for each segment, metric, window and horizon: the error of the floor when it reads
      that many of the latest cohorts.
    data_tests:
      - attrition.sound:
          name: forecast_grid__window_by_horizon_is_sound
          arguments: {grain: [segment, metric, window_name, horizon]}
    columns:
      - {name: segment, data_type: string, description: "{{ doc('attrition', 'segment') }}"}
      - {name: metric, data_type: string, description: "{{ doc('attrition', 'forecast_metric') }}"}
      - name: window_name
        data_type: string
        description: The window as a label; `all` for no limit.
      - name: window_size
        data_type: integer
        description: The window as a number; null for no limit.
      - {name: horizon, data_type: integer, description: Periods after the origin.}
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
