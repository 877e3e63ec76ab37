models:
  - name: customer_records
    description: One row for each customer that the customers input held by the as-of date.
  - name: customer_presence
    description: >
      One row for each customer and block of periods in which they were active, with the bits of
      the periods in which they were active and in which they paid.
  - name: customer_starts
    description: One row for each customer of either input who has a start date, with their cohort.
  - name: stg_customers
    description: One row for each customer, as known on the as-of date.
  - name: stg_attributes
    description: One row for each customer of the customers input and each listed attribute.

unit_tests:
  - name: first_churn_counts_and_the_future_is_unknown
    model: customer_records
    given:
      - {input: "ref('attrition', 'subscription_records')", rows: []}
      - input: ref('attrition', 'customer_clock')
        rows: [{as_of: 2024-06-30, has_tenures: false}]
      - input: ref('attrition', 'loaded_customers')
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

  - name: each_period_with_activity_sets_its_bit
    model: customer_presence
    given:
      - input: ref('attrition', 'calendar')
        format: csv
        rows: |
          day,block_index,block_bit
          2024-01-01,0,1
          2024-02-01,0,2
          2024-03-01,0,4
          2024-04-01,1,1
      - input: ref('attrition', 'refunded_activity')
        format: csv
        rows: |
          stored_id,occurred_on,revenue,is_refund,set_aside_reason
          1,2024-01-01,5,false,
          1,2024-01-01,5,false,
          1,2024-02-01,-5,true,
          1,2024-02-01,5,false,duplicate
          1,2024-03-01,0,false,
          1,2024-04-01,0,false,
    expect:
      format: csv
      rows: |
        block_index,active_bits,paying_bits
        0,5,1
        1,1,0

  - name: activity_before_the_cohort_is_not_in_the_span
    model: stg_customers
    given:
      - input: ref('attrition', 'customer_starts')
        format: csv
        rows: |
          segment,customer_id,cohort,first_seen_on,last_seen_on
          all,punctual,2024-02-01,2024-02-01,2024-03-09
          all,early,2024-02-01,2024-01-31,2024-03-09
          all,gone,2024-02-01,2024-01-31,2024-01-31
      - input: ref('attrition', 'refunded_activity')
        format: csv
        rows: |
          segment,customer_id,occurred_on,is_refund
          all,punctual,2024-02-01,false
          all,punctual,2024-03-09,false
          all,early,2024-01-31,false
          all,early,2024-02-02,true
          all,early,2024-02-03,false
          all,early,2024-03-09,false
          all,gone,2024-01-31,false
    expect:
      format: csv
      rows: |
        customer_id,first_active_on,last_active_on
        punctual,2024-02-01,2024-03-09
        early,2024-02-03,2024-03-09
        gone,,
