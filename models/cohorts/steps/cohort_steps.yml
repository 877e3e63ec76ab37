models:
  - name: cohort_sizes
    description: One row for each segment and cohort, with its size and whether it is the opening one.
  - name: cohort_cells
    description: >
      One row for each segment, metric, cohort and age whose value is known, from the panel or from
      a ready-made triangle. Values are for their own period, never cumulative. `cohort_size` is
      null for a triangle.
  - name: cohort_notes
    description: What the cohort tables could not show.
  - name: cohort_customer_periods
    description: >
      One row for each customer and period with any activity row. On an active row, `previous_index`
      and `next_index` are the customer's nearest active periods.
