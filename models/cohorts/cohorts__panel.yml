models:
  - name: cohorts__panel
    description: >
      One row for each segment, cohort and age, from the cohort's own period (or the first period
      with activity data) to the as-of date. A period with no activity is a row of zeros.
    data_tests:
      - attrition.sound:
          name: cohorts__panel_is_sound
          arguments:
            grain: [segment, cohort, age]
            conditions:
              - age >= 0
              - active_customers <= cohort_size
              - paying_customers <= active_customers
    columns:
      - {name: segment, data_type: string, description: "{{ doc('attrition', 'segment') }}"}
      - {name: cohort, data_type: date, description: "{{ doc('attrition', 'cohort') }}"}
      - {name: age, data_type: integer, description: "{{ doc('attrition', 'age') }}"}
      - {name: period, data_type: date, description: "{{ doc('attrition', 'period') }}"}
      - {name: is_complete, data_type: boolean, description: "{{ doc('attrition', 'period_is_complete') }}"}
      - {name: cohort_size, data_type: bigint, description: "{{ doc('attrition', 'cohort_size') }}"}
      - {name: is_opening_cohort, data_type: boolean, description: "{{ doc('attrition', 'is_opening_cohort') }}"}
      - name: active_customers
        data_type: bigint
        description: Customers with a row whose revenue is not negative; for subscribers, who paid in the period or are subscribed at its end.
      - name: paying_customers
        data_type: bigint
        description: Customers with a row whose revenue is positive.
      - name: orders
        data_type: bigint
        description: Distinct order ids among rows with positive revenue; a row with no id is one order.
      - {name: revenue, data_type: double, description: Revenue net of the period's refunds.}
      - {name: mrr, data_type: double, description: Monthly recurring revenue at the period's end; null in a segment with no subscriptions.}
      - name: conversion_rate
        data_type: double
        description: Paying over active customers; null with nobody active. To total it, sum its parts.
      - name: revenue_per_payer
        data_type: double
        description: Revenue over paying customers; null with no payer. To total it, sum its parts.

unit_tests:
  - name: panel_is_dense_and_nets_refunds
    model: cohorts__panel
    given:
      - {input: "ref('attrition', 'subscription_segments')", rows: []}
      - {input: "ref('attrition', 'subscriber_periods')", rows: []}
      - input: ref('attrition', 'customer_clock')
        rows: [{as_of: 2024-04-10, first_activity_on: 2024-01-05}]
      - input: ref('attrition', 'periods')
        format: csv
        rows: |
          period_index,period,period_end,is_complete,block_index,block_bit
          0,2023-12-01,2023-12-31,true,0,1
          1,2024-01-01,2024-01-31,true,0,2
          2,2024-02-01,2024-02-29,true,0,4
          3,2024-03-01,2024-03-31,true,1,1
          4,2024-04-01,2024-04-30,false,1,2
          5,2024-05-01,2024-05-31,false,1,4
      - input: ref('attrition', 'cohort_sizes')
        rows: [{segment: all, cohort: 2023-12-01, cohort_index: 0, cohort_size: 3}]
      - input: ref('attrition', 'stg_customers')
        rows:
          - {segment: all, stored_id: 1, cohort_index: 0}
          - {segment: all, stored_id: 2, cohort_index: 0}
      - input: ref('attrition', 'customer_presence')
        format: csv
        rows: |
          segment,stored_id,block_index,active_bits,paying_bits
          all,1,0,2,2
          all,2,0,2,0
          all,2,1,2,2
      - input: ref('attrition', 'stg_activity')
        format: csv
        rows: |
          segment,customer_id,cohort_index,period_index,revenue,order_id
          all,a,0,1,10,x
          all,a,0,1,5,x
          all,a,0,1,1,
          all,b,0,1,0,y
          all,a,0,3,-4,x
          all,b,0,4,7,z
    expect:
      format: csv
      rows: |
        age,is_complete,active_customers,paying_customers,orders,revenue,conversion_rate,revenue_per_payer
        1,true,2,1,2,16,0.5,16
        2,true,0,0,0,0,,
        3,true,0,0,0,-4,,
        4,false,1,1,1,7,1,7
