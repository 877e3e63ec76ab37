models:
  - name: customer_clock
    description: One row with the as-of date for cohorts and churn, and what the inputs offer.
  - name: data_extent
    description: One row with the first day of the data. Stops the build on a stray date.
  - name: calendar
    description: One row for each day from the first period to the end of the horizon, with its period.
  - name: periods
    description: One row for each period of the calendar. Consecutive periods have consecutive indexes.
  - name: screened_cohorts
    description: One row for each row of a ready-made triangle, with its own period's amount and its outcome.
  - name: customer_records
    description: One row for each customer that the customers input held by the as-of date.
  - name: segmented_activity
    description: One row for each activity row read, with its segment, period and revenue.
  - name: screened_activity
    description: The same rows, marked where they are late, repeated or have no customer.
  - name: customer_starts
    description: One row for each customer of either input who has a start date, with their cohort.
  - name: reconciled_activity
    description: One row for each activity row read, with its outcome in the reconciliation.
  - name: stg_activity
    description: One row for each activity row that counts.
  - name: stg_customers
    description: One row for each customer, as known on the as-of date.
    data_tests:
      - attrition.grain:
          arguments: {columns: [segment, customer_id]}
  - name: stg_attributes
    description: One row for each customer of the customers input and each listed attribute.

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

  - name: first_churn_counts_and_the_future_is_unknown
    model: customer_records
    given:
      - input: ref('attrition', 'customer_clock')
        rows: [{as_of: 2024-06-30}]
      - input: ref('attrition', 'read_customers')
        format: csv
        rows: |
          source_name,source_row,customer_id,signed_up_at,churned_at,churn_reason
          c.csv,2,twice,2024-01-01,2024-05-01,moved
          c.csv,3,twice,2024-01-01,2024-03-01,price
          c.csv,4,scheduled,2024-01-01,2024-07-01,price
          c.csv,5,not_yet,2024-07-01,,
          c.csv,6,torn,2024-01-01,,
          c.csv,7,torn,2024-02-01,,
    expect:
      format: csv
      rows: |
        customer_id,churned_on,churn_reason,conflict
        twice,2024-03-01,price,
        scheduled,,,
        torn,,,signed_up_at (2024-01-01 and 2024-02-01)

  - name: the_earliest_copy_of_an_event_counts
    model: screened_activity
    given:
      - input: ref('attrition', 'segmented_activity')
        format: csv
        rows: |
          customer_id,occurred_at,event_id,revenue,is_after_as_of
          a,2024-01-02,e1,1,false
          a,2024-01-01,e1,2,false
          a,2024-09-01,e1,3,true
          b,2024-01-01,,4,false
          b,2024-01-01,,4,false
          ,2024-01-01,e2,5,false
    expect:
      format: csv
      rows: |
        revenue,set_aside_reason
        1,duplicate
        2,
        3,after_as_of
        4,
        4,
        5,no_customer

  - name: rows_outside_a_cohort_are_set_aside
    model: reconciled_activity
    given:
      - input: ref('attrition', 'screened_activity')
        format: csv
        rows: |
          segment,customer_id,period_index,revenue,is_refund
          all,a,1,1,false
          all,a,1,-2,true
          all,a,2,-3,true
          all,stranger,2,-4,true
      - input: ref('attrition', 'stg_customers')
        rows: [{segment: all, customer_id: a, cohort_index: 2, first_active_on: 2024-01-01}]
    expect:
      format: csv
      rows: |
        revenue,outcome
        1,before_cohort
        -2,before_cohort
        -3,used
        -4,refund_never_active
