models:
  - name: deep_age__deep_age_methods
    description: >
      One row for each segment, metric, method and switch age: the error of following the floor to
      that age and the method after it. All are scored on the cells past the earliest switch age.
      The control is `survival`, which never switches.
    data_tests:
      - attrition.sound:
          name: deep_age__deep_age_methods_is_sound
          arguments: {grain: [segment, metric, method, switch_age]}
    columns:
      - {name: segment, data_type: string, description: "{{ doc('attrition', 'segment') }}"}
      - {name: metric, data_type: string, description: "{{ doc('attrition', 'forecast_metric') }}"}
      - name: method
        data_type: string
        description: >
          `per_age_decay`, `pooled_decay`, `carry_flat`, `active_times_conversion` or `survival`.
      - {name: switch_age, data_type: integer, description: The last age forecast by the floor.}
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
