models:
  - name: forecast__choices
    description: >
      One row for each segment and additive metric: the specification behind `forecast__cohorts`.
    data_tests:
      - attrition.grain:
          arguments: {columns: [segment, metric]}
      - attrition.finite
    columns:
      - {name: segment, data_type: string, description: "{{ doc('attrition', 'segment') }}"}
      - {name: metric, data_type: string, description: One of the three counts or revenue.}
      - name: specification
        data_type: string
        description: The row of the `forecast_specifications` seed with the lowest loss.
      - {name: origins, data_type: integer, description: Past origins the choice rests on.}
      - name: loss
        data_type: double
        description: >
          Its error at those origins, as a share of what happened. The best of many, so it flatters.
          Null when nothing was scored or every outcome was zero.
      - {name: floor_loss, data_type: double, description: The floor's error on the same cells.}
      - name: guarded_ratios
        data_type: bigint
        description: Decay ratios above `attrition_max_decay_ratio`, which were left out.
