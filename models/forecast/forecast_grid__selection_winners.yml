models:
  - name: forecast_grid__selection_winners
    description: >
      One row for each segment and metric: the specification of the grid with the least absolute
      error over all past origins.
    data_tests:
      - attrition.sound:
          name: forecast_grid__selection_winners_is_sound
          arguments: {grain: [segment, metric]}
    columns:
      - {name: segment, data_type: string, description: "{{ doc('attrition', 'segment') }}"}
      - {name: metric, data_type: string, description: "{{ doc('attrition', 'forecast_metric') }}"}
      - name: specification
        data_type: string
        description: Its name in the seed; the floor when there is no past origin.
      - {name: family, data_type: string, description: Its source and basis or its curve.}
      - name: basis
        data_type: string
        description: >
          `level`, `survival` or `decay`.
      - {name: estimator, data_type: string, description: How its readings become one estimate.}
      - name: window_size
        data_type: integer
        description: The latest cohorts or readings it uses; null for all.
      - {name: origins, data_type: integer, description: Past origins the choice rests on.}
      - name: wape
        data_type: double
        description: >
          Its error there. The best of many, so it flatters; `per_metric` in
          `forecast_grid__selection_strategies` is the fair figure.
      - {name: floor_wape, data_type: double, description: The floor's error on the same cells.}
      - name: handover_age
        data_type: integer
        description: >
          The age from which a cohort's own readings did better than prior cohorts. Null means
          never.
