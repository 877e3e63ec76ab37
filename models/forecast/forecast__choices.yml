models:
  - name: forecast__choices
    description: >
      One row for each segment and metric that is forecast directly: what is behind
      `forecast__cohorts`.
    data_tests:
      - attrition.sound:
          name: forecast__choices_is_sound
          arguments: {grain: [segment, metric]}
    columns:
      - {name: segment, data_type: string, description: "{{ doc('attrition', 'segment') }}"}
      - {name: metric, data_type: string, description: "{{ doc('attrition', 'forecast_metric') }}"}
      - name: specification
        data_type: string
        description: >
          `combined`, whose members are in `forecast__weights`, the pin, or `contracts`.
      - {name: origins, data_type: integer, description: Held-out origins behind the two losses.}
      - name: loss
        data_type: double
        description: >
          Its `total_wape` in `forecast_grid__selection_strategies`. Null when nothing was scored or
          every outcome was zero.
      - {name: floor_loss, data_type: double, description: The floor's error on the same cells.}
      - name: guarded_ratios
        data_type: bigint
        description: Decay ratios above `attrition_max_decay_ratio`, which were left out.
