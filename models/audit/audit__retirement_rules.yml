models:
  - name: audit__retirement_rules
    description: >
      One row for each candidate rule: what it would remove today, and whether removing on past
      dates would have improved the predictions that followed. Empty when nothing is graded.
    data_tests:
      - attrition.sound:
          name: audit__retirement_rules_is_sound
          arguments: {grain: [rule]}
    columns:
      - {name: rule, data_type: string, description: The rule's name.}
      - {name: models_removed, data_type: bigint, description: Models that it removes.}
      - {name: removed_n, data_type: bigint, description: Their graded predictions.}
      - {name: removed_hits, data_type: double, description: Their hits.}
      - name: removed_rate
        data_type: double
        description: >
          Their hit rate. Null if they have no graded prediction.
      - {name: survivor_rate, data_type: double, description: The hit rate of the rest. Null if nothing is left.}
      - name: lift
        data_type: double
        description: >
          The survivors' rate minus the pool's, which is what the published number gains.
      - {name: evidence_lost, data_type: double, description: The share of graded predictions removed.}
      - name: thin_share
        data_type: double
        description: >
          The share of removed models with fewer than `attrition_min_predictions`, counted at their
          latest retirement where the ledger dates it.
      - name: replay_removed_n
        data_type: bigint
        description: >
          Predictions that followed a replay, by models that it had removed.
      - name: replay_lift
        data_type: double
        description: >
          The replays' `later_lift`, weighted by their predictions. Null if untested.
      - name: replay_lift_lower
        data_type: double
        description: >
          The low end of its 95% interval.
      - {name: replay_lift_upper, data_type: double, description: The high end of that interval.}
      - name: verdict
        data_type: string
        description: >
          `improves` or `harms` if that interval excludes zero, else `no_clear_effect`. `untested`
          with fewer than 20 later predictions on either side of the rule.
      - {name: status, data_type: string, description: "The status or class that it removes, if it names one."}
      - {name: min_n, data_type: integer, description: The fewest graded predictions that it needs.}
      - name: below_rate
        data_type: double
        description: The limit that `measure` must be under. Null where that is the pool's rate.
      - {name: measure, data_type: string, description: "`rate`, `upper_bound`, or null if it has no limit."}
