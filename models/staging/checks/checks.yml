# Each of these changes no row. It stops the build, with the text in `problem`, before any mart.
models:
  - name: likely_guests
    description: An id such as 0 with far more rows than any customer, unless `guest_ids` is given.
  - name: repeated_totals
    description: Amounts that are the same on every line of an order, unless `revenue_per` is given.
  - name: conflicting_lines
    description: "With `revenue_per: order`, lines of one order that disagree."
  - name: overlapping_files
    description: The same sale in two files, with no event id to tell its copies by.
  - name: row_problems
    description: A `keep` that leaves no row, a kept row with no date, rates with no currency to convert, or a column of refunds that would mislead.
  - name: unread_cells
    description: One row for each value of each unread column that loading passed on, with the fault it is a sign of.
  - name: unread_faults
    description: The same values, with the number of rows in which each makes the answer wrong.
  - name: unread_problems
    description: Unread columns that change the answer, and the lines that settle them.

unit_tests:
  - name: a_guest_id_must_stand_out
    model: likely_guests
    overrides:
      vars: {attrition_activity: a.csv}
    given:
      - input: ref('attrition', 'customer_presence')
        rows: [{stored_id: 0, row_count: 51}, {stored_id: -1, row_count: 50}, {stored_id: 7, row_count: 10}]
    expect:
      rows: [{customer_id: "0"}]

  - name: lines_at_a_shops_only_price_are_no_repeated_total
    model: repeated_totals
    overrides:
      vars: {attrition_activity: a.csv}
    given:
      - input: ref('attrition', 'screened_activity')
        rows:
          - &line {order_id: a, has_amount: true, amount: 5}
          - *line
          - {order_id: b, has_amount: true, amount: 5}
    expect:
      rows: [{problem: null}]

  - name: a_cell_shows_the_first_sign_that_fits
    model: unread_cells
    given:
      - input: ref('attrition', 'screened_activity')
        format: sql
        rows: |
          select
              'Status' || chr(31) || status || chr(30) || 'Ccy' || chr(31) || 'eur' as unread,
              10 as amount, reason as set_aside_reason
          from (
              values ('Paid', null), ('PAYMENT_FAILED', null), ('Refunded', null), ('void', 'after_as_of')
          ) as cells (status, reason)
    expect:
      format: csv
      rows: |
        header,value,sales,fault
        Status,Paid,1,
        Status,PAYMENT_FAILED,1,not_sales
        Status,Refunded,1,refunded_sales
        Ccy,eur,3,currencies

  - name: a_sign_is_a_fault_only_where_it_changes_the_answer
    model: unread_faults
    given:
      - {input: "ref('attrition', 'settings')", rows: [{currency: null}]}
      - input: ref('attrition', 'loaded_activity')
        rows: [{has_currency: false, has_refunded: true, has_refunded_at: false}]
      - input: ref('attrition', 'unread_cells')
        format: csv
        rows: |
          header,value,fault,is_event_kind,sales,rows_without_amount,refunds
          Status,failed,not_sales,false,2,1,4
          Event,error,not_sales,true,0,5,0
          Refund,9.99,refund_amounts,false,3,0,0
          Ccy,usd,currencies,false,3,0,0
          Ccy,USD,currencies,false,3,0,0
          Ccy,eur,currencies,false,0,1,0
    expect:
      format: csv
      rows: |
        value,wrong_rows
        failed,3
        error,0
        9.99,0
        usd,0
        USD,0
        eur,0

  - name: the_printed_line_keeps_what_the_key_holds
    model: unread_problems
    overrides:
      vars:
        attrition_activity: {path: a.csv, keep: {live: [true]}}
    given:
      - input: ref('attrition', 'unread_faults')
        rows:
          - {header: Status, value: failed, fault: not_sales, row_count: 1, wrong_rows: 1}
          - {header: Status, value: paid, row_count: 5, wrong_rows: 0}
    expect:
      rows:
        - problem: |-
            attrition_activity: the answer depends on what is not being read. Column "Status" has "failed" in 1 row.
            Say what is meant, under attrition_activity:
              keep: {"live": [true], "Status": ["paid"]}  # only these rows count
            Or, if every row counts as it stands:
              ignore: ["Status"]

  - name: a_row_that_is_not_kept_needs_no_date
    model: row_problems
    overrides:
      vars:
        attrition_activity: {path: a.csv, keep: {Status: [paid]}}
    given:
      - {input: "ref('attrition', 'loaded_activity')", rows: []}
      - {input: "ref('attrition', 'loaded_subscriptions')", rows: []}
      - input: ref('attrition', 'screened_activity')
        rows:
          - {source_name: a.csv, source_row: 2, set_aside_reason: not_kept}
          - {source_name: a.csv, source_row: 3}
    expect:
      rows:
        - problem: >-
            attrition_activity: column occurred_at is empty in row 3 of a.csv. Fill it in, or remove
            the row.

  - name: a_pending_copy_of_an_order_is_no_conflict
    model: conflicting_lines
    overrides:
      vars:
        attrition_activity: {path: a.csv, revenue_per: order}
    given:
      - input: ref('attrition', 'deduplicated_activity')
        format: csv
        rows: |
          order_id,amount,not_kept_for,is_after_as_of
          1,60,,false
          1,50,Status pending,false
          2,60,,false
          2,60,Status voided,false
    expect:
      rows:
        - problem: >-
            attrition_activity: order "2" has a line that counts and one with Status voided, though
            `revenue_per: order` says that its lines repeat one total. Correct the order, or remove
            the older of two exports that hold it. If each line has its own amount, write
            `revenue_per: row`.

  - name: an_order_may_go_on_in_the_next_file
    model: overlapping_files
    given:
      - {input: "ref('attrition', 'activity_days')", rows: [{source_name: a}, {source_name: b}]}
      - input: ref('attrition', 'screened_activity')
        rows: [{source_name: a, order_id: x, amount: 5}, {source_name: b, order_id: x, amount: 6}]
    expect:
      rows: []
