models:
  - name: activity_days
    description: One row for each file, segment and day of the activity, for the checks on its dates.
  - name: customer_clock
    description: One row with the as-of date for cohorts and churn, and what the inputs offer.
  - name: data_extent
    description: One row with the first day of the data. Stops the build on a stray date.
  - name: calendar
    description: >
      One row for each day from the first period to the end of the horizon, with its period.
      Periods fall in blocks of 62, in which each has one bit of an integer.
  - name: periods
    description: One row for each period of the calendar. Consecutive periods have consecutive indexes.

unit_tests:
  - name: weeks_begin_on_the_chosen_day
    model: calendar
    given:
      - input: ref('attrition', 'settings')
        rows: [{grain: week, week_start_offset: 6, periods_per_year: 52, horizon: 0}]
      - input: ref('attrition', 'customer_clock')
        rows: [{as_of: 1970-01-01, as_of_period_index: -2}]
      - input: ref('attrition', 'data_extent')
        rows: [{first_day: 1970-01-01}]
    expect:
      format: csv
      rows: |
        day,period
        1969-12-28,1969-12-28
        1969-12-29,1969-12-28
        1969-12-30,1969-12-28
        1969-12-31,1969-12-28
        1970-01-01,1969-12-28
        1970-01-02,1969-12-28
        1970-01-03,1969-12-28
