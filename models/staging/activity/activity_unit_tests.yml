unit_tests:
  - name: keep_takes_any_case_flags_and_empty_cells
    model: kept_activity
    overrides:
      vars:
        attrition_activity: {path: a.csv, keep: {live: true, Status: [Paid, null]}}
    given:
      - input: ref('attrition', 'loaded_activity')
        format: sql
        rows: |
          select cast(null as date) as occurred_at, keep_1, keep_2 from (
              values ('PAID', 'true'), (null, '1'), ('Failed', 'false'), ('paid', null)
          ) as cells (keep_1, keep_2)
    expect:
      format: sql
      rows: |
        select cast(null as date) as occurred_at, keep_1, keep_2, cast(null as date) as occurred_on, why as not_kept_for
        from (
            values ('PAID', 'true', null), (null, '1', null),
            ('Failed', 'false', 'Status "Failed" and live "false"'), ('paid', null, 'live empty')
        ) as cells (keep_1, keep_2, why)

  - name: an_amount_is_revenue_or_quantity_times_price
    model: valued_activity
    given:
      - input: ref('attrition', 'kept_activity')
        rows: [{revenue: 5}, {quantity: -2, unit_price: 1.5}, {quantity: 7}, {revenue: 9, discount: -2}]
    expect:
      rows: [{gross_amount: 5}, {gross_amount: -3}, {gross_amount: 0}, {gross_amount: 7}]

  - name: a_refund_gives_back_its_share_of_the_tax
    model: untaxed_activity
    given:
      - input: ref('attrition', 'valued_activity')
        format: csv
        rows: |
          gross_amount,charged_tax,refunded,has_refunded,refunded_at
          120,20,60,true,
          120,20,-120,true,
          -60,10,60,true,
          50,,0,true,
          50,,,false,2024-01-01
    expect:
      format: csv
      rows: |
        net_amount,net_refund
        100,50
        100,100
        -50,
        50,
        50,50

  - name: one_customer_has_one_id
    model: identified_activity
    overrides:
      vars:
        attrition_activity: {path: a.csv, guest_ids: [0]}
    given:
      - input: ref('attrition', 'untaxed_activity')
        format: sql
        rows: |
          select *, true as may_be_refund from (
              values ('Ann@X.com', 'shop@x.com', 5), ('shop@x.com', 'ANN@x.com', -5),
              ('aB', null, -1), ('0', null, 1)
          ) as cells (customer_id, refunded_to, gross_amount)
    expect:
      rows: [{stored_id: ann@x.com}, {stored_id: ann@x.com}, {stored_id: aB}, {stored_id: null}]

  - name: a_row_takes_its_customers_segment
    model: segmented_activity
    given:
      - {input: "ref('attrition', 'settings')", rows: [{as_of: 2024-01-31}]}
      - input: ref('attrition', 'customer_clock')
        rows: [{as_of: 2024-01-31, customers_have_segment: true, activity_has_segment: true, default_segment: (none)}]
      - input: ref('attrition', 'customer_records')
        rows: [{customer_id: "1", segment: north}]
      - input: ref('attrition', 'identified_activity')
        rows:
          - {stored_id: 1, occurred_on: 2024-01-31}
          - {stored_id: 1, occurred_on: 2024-02-01, segment: south}
          - {stored_id: 2, occurred_on: 2024-01-01}
    expect:
      rows:
        - {segment: north, is_after_as_of: false}
        - {segment: south, is_after_as_of: true}
        - {segment: (none), is_after_as_of: false}

  - name: only_copies_that_could_count_must_agree
    model: repeated_events
    given:
      - input: ref('attrition', 'segmented_activity')
        format: csv
        rows: |
          source_name,source_row,event_id,amount,not_kept_for,is_after_as_of
          a.csv,2,same,5,,false
          a.csv,3,same,5,,false
          a.csv,4,same,6,,true
          a.csv,5,same,7,failed,false
          a.csv,6,torn,5,,false
          a.csv,7,torn,500,,false
          a.csv,8,once,1,,false
    expect:
      rows:
        - {event_id: same, problem: null}
        - event_id: torn
          problem: >-
            attrition_activity: the copies of event_id "torn", one of them in row 6 of a.csv,
            disagree on their amount (5.0 and 500.0). Remove the wrong copy. If rows that share this
            id are different events, write `event_id: null` under columns.

  - name: one_copy_of_an_event_counts
    model: deduplicated_activity
    given:
      - input: ref('attrition', 'repeated_events')
        rows: [{event_id: e1}]
      - input: ref('attrition', 'segmented_activity')
        format: csv
        rows: |
          source_row,event_id,not_kept_for,is_after_as_of
          1,e1,failed,false
          2,e1,,false
          3,e1,,false
          4,,,false
          5,,,false
    expect:
      format: csv
      rows: |
        source_row,is_copy
        1,false
        2,false
        3,true
        4,false
        5,false

  - name: an_orders_total_counts_once
    model: totalled_activity
    overrides:
      vars:
        attrition_activity: {path: a.csv, revenue_per: order}
    given:
      - input: ref('attrition', 'deduplicated_activity')
        format: csv
        rows: |
          order_id,has_amount,amount,occurred_on,is_after_as_of
          repeated,true,60,2024-01-01,false
          repeated,true,60,2024-01-01,false
          repeated,true,-10,2024-01-02,false
          repeated,true,-10,2024-01-03,false
          first,true,20,2024-01-01,false
          first,false,0,,false
          ,true,7,2024-01-01,false
          ,true,7,2024-01-01,false
    expect:
      format: csv
      rows: |
        amount,is_further_line
        60,false
        60,true
        -10,false
        -10,false
        20,false
        0,true
        7,false
        7,false

  - name: a_rate_holds_until_the_next_and_none_comes_from_the_future
    model: exchange_rates
    given:
      - input: ref('attrition', 'customer_clock')
        rows: [{as_of: 2024-02-29}]
      - input: ref('attrition', 'loaded_exchange_rates')
        rows:
          - {date: 2024-01-01, currency: eur, rate: 1.1}
          - {date: 2024-02-01, currency: EUR, rate: 1.2}
          - {date: 2024-03-01, currency: EUR, rate: 9}
    overrides:
      vars: {attrition_exchange_rates: rates.csv}
    expect:
      rows:
        - {currency: EUR, rate: 1.1, replaced_on: 2024-02-01}
        - {currency: EUR, rate: 1.2, replaced_on: null}

  - name: a_day_takes_the_latest_rate
    model: currency_days
    given:
      - {input: "ref('attrition', 'subscription_records')", rows: []}
      - input: ref('attrition', 'settings')
        rows: [{currency: USD}]
      - input: ref('attrition', 'exchange_rates')
        rows:
          - {currency: EUR, rate: 1.1, valid_from: 2024-01-01, replaced_on: 2024-02-01}
          - {currency: EUR, rate: 1.2, valid_from: 2024-02-01}
      - input: ref('attrition', 'segmented_activity')
        format: csv
        rows: |
          currency,occurred_on,amount,not_kept_for,is_after_as_of
          EUR,2024-01-31,1,,false
          EUR,2024-02-01,1,,false
          USD,2024-02-01,1,,false
          GBP,2024-02-01,1,failed,false
    expect:
      rows:
        - {occurred_on: 2024-01-31, rate: 1.1, problem: null}
        - {occurred_on: 2024-02-01, rate: 1.2, problem: null}

  - name: yen_have_no_minor_unit
    model: converted_activity
    overrides:
      vars:
        attrition_activity: {path: a.csv, minor_units: true}
    given:
      - input: ref('attrition', 'settings')
        rows: [{currency: USD}]
      - input: ref('attrition', 'currency_days')
        rows: [{currency: JPY, occurred_on: 2024-01-01, rate: 0.007}]
      - input: ref('attrition', 'totalled_activity')
        rows:
          - {currency: USD, occurred_on: 2024-01-01, amount: 1999}
          - {currency: JPY, occurred_on: 2024-01-01, amount: 1000, total_refund: 500}
    expect:
      rows:
        - {converted_amount: 19.99, converted_refund: null}
        - {converted_amount: 7, converted_refund: 3.5}

  - name: the_first_reason_is_the_one_given
    model: screened_activity
    given:
      - input: ref('attrition', 'converted_activity')
        format: csv
        rows: |
          is_after_as_of,is_further_line,not_kept_for,is_copy,stored_id
          true,true,x,true,
          false,true,x,true,
          false,false,x,true,
          false,false,,true,
          false,false,,false,
          false,false,,false,1
    expect:
      rows:
        - {set_aside_reason: after_as_of}
        - {set_aside_reason: further_order_line}
        - {set_aside_reason: not_kept}
        - {set_aside_reason: duplicate}
        - {set_aside_reason: no_customer}
        - {set_aside_reason: null}

  - name: a_refund_falls_on_its_own_day
    model: refunded_activity
    given:
      - input: ref('attrition', 'screened_activity')
        format: csv
        rows: |
          occurred_on,amount,refund,refunded_on,as_of,has_refunds
          2024-01-05,100,40,2024-02-01,2024-02-29,true
          2024-01-06,50,50,2024-03-01,2024-02-29,true
    expect:
      format: csv
      rows: |
        occurred_on,revenue,is_refund,rows_read,set_aside_reason
        2024-01-05,100,false,1,
        2024-02-01,-40,true,0,
        2024-01-06,50,false,1,
        2024-03-01,-50,true,0,after_as_of

  - name: rows_outside_a_cohort_are_set_aside
    model: reconciled_activity
    given:
      - {input: "ref('attrition', 'conflicting_lines')", rows: []}
      - {input: "ref('attrition', 'likely_guests')", rows: []}
      - {input: "ref('attrition', 'overlapping_files')", rows: []}
      - {input: "ref('attrition', 'repeated_totals')", rows: []}
      - {input: "ref('attrition', 'row_problems')", rows: []}
      - {input: "ref('attrition', 'unread_problems')", rows: []}
      - input: ref('attrition', 'refunded_activity')
        format: csv
        rows: |
          segment,stored_id,occurred_on,revenue,is_refund
          all,1,2023-12-31,1,false
          all,1,2023-12-31,-2,true
          all,1,2024-01-01,-3,true
          all,2,2024-01-01,-4,true
      - input: ref('attrition', 'stg_customers')
        rows: [{segment: all, stored_id: 1, cohort: 2024-01-01, first_active_on: 2024-01-01}]
    expect:
      format: csv
      rows: |
        revenue,outcome
        1,before_cohort
        -2,before_cohort
        -3,used
        -4,refund_never_active
