models:
  - name: audit__rule_replays
    description: >
      One row for each rule and past date. The rule sees only what came before that date, and is
      scored on the month that starts with it.
    data_tests:
      - attrition.sound:
          name: audit__rule_replays_is_sound
          arguments: {grain: [rule, replayed_on]}
    columns:
      - {name: rule, data_type: string, description: The rule's name.}
      - {name: replayed_on, data_type: date, description: The first day of a month with graded predictions.}
      - name: models_removed
        data_type: bigint
        description: >
          Models with an earlier graded prediction that the rule removes.
      - name: published_lift
        data_type: double
        description: >
          The survivors' rate minus the pool's, on the earlier predictions.
      - {name: later_n, data_type: bigint, description: Graded predictions in the month.}
      - {name: later_removed_n, data_type: bigint, description: Those by removed models.}
      - {name: later_removed_rate, data_type: double, description: Their hit rate. Null if there are none.}
      - name: later_survivor_rate
        data_type: double
        description: >
          The hit rate of the rest, new models included.
      - {name: later_lift, data_type: double, description: That minus the month's rate over all models.}
