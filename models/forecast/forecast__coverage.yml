models:
  - name: forecast__coverage
    description: >
      One row for each segment, metric and scope: how often the 80% intervals made at past origins
      held the outcome. Each used only what was known at its origin.
    data_tests:
      - attrition.sound:
          name: forecast__coverage_is_sound
          arguments: {grain: [segment, metric, scope]}
    columns:
      - {name: segment, data_type: string, description: "{{ doc('attrition', 'segment') }}"}
      - {name: metric, data_type: string, description: "{{ doc('attrition', 'forecast_metric') }}"}
      - name: scope
        data_type: string
        description: >
          `cohort` for `forecast__cohorts`, `period` for `forecast__totals`, or `horizon` for
          `forecast__summary`, taken over as much of each origin's horizon as has passed.
      - name: origins
        data_type: bigint
        description: "{{ doc('attrition', 'forecast_origins') }}"
      - {name: intervals, data_type: bigint, description: Intervals with a known outcome.}
      - {name: coverage, data_type: double, description: The share that held it.}
      - name: share_below
        data_type: double
        description: The share whose outcome fell under the lower bound.
      - name: share_above
        data_type: double
        description: The share whose outcome passed the upper bound.
