models:
  - name: cohort_lives
    description: >
      One row for each life whose start is known, with the day they left, if they have, and the
      day up to which their segment's departures are known.
  - name: lifetime_notes
    description: The rows of `run__notes` for segments with no lifetime in `cohorts__survivorship`.
  - name: breakdown_groups
    description: One row for each customer and breakdown, with the group that they are in.
  - name: breakdown_cells
    description: Customers and revenue for each group, cohort and age, observed and then forecast.
