models:
  - name: bi_days
    description: >
      Each day from 1900 to 2199, since the semantic layer needs a time spine whichever domains are
      on. A host project has its own.
    time_spine: {standard_granularity_column: date_day}
    columns:
      - {name: date_day, granularity: day, description: The day.}
