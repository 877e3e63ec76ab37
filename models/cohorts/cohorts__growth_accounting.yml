models:
  - name: cohorts__growth_accounting
    description: >
      One row for each segment and period: where its active customers and revenue came from, and
      what the previous period lost. Losses are null in a segment's first period and in an open one.
    data_tests:
      - attrition.sound:
          name: cohorts__growth_accounting_is_sound
          arguments: {grain: [segment, period]}
    columns:
      - {name: segment, data_type: string, description: "{{ doc('attrition', 'segment') }}"}
      - {name: period, data_type: date, description: "{{ doc('attrition', 'period') }}"}
      - {name: is_complete, data_type: boolean, description: "{{ doc('attrition', 'period_is_complete') }}"}
      - {name: active_customers, data_type: bigint, description: The sum of the next four columns.}
      - name: opening_customers
        data_type: bigint
        description: First seen as the data begins, and older than the data or in an opening cohort.
      - {name: new_customers, data_type: bigint, description: Active for the first time.}
      - {name: retained_customers, data_type: bigint, description: Active in the previous period too.}
      - name: resurrected_customers
        data_type: bigint
        description: Not active in the previous period, but active before it or signed up before the data.
      - {name: lapsed_customers, data_type: bigint, description: Active in the previous period and not in this one.}
      - name: retention_rate
        data_type: double
        description: Retained over the previous period's active customers; null unless both periods are complete.
      - name: quick_ratio
        data_type: double
        description: >
          New and resurrected customers for each lapsed one; null unless both periods are complete,
          or where opening customers outnumber the new.
      - {name: revenue, data_type: double, description: "Net revenue, the sum of the next six columns."}
      - name: opening_revenue
        data_type: double
        description: From opening customers. After a partial first period, also what would pass for expansion.
      - {name: new_revenue, data_type: double, description: From new customers.}
      - name: retained_revenue
        data_type: double
        description: From retained customers, each up to their revenue in the previous period.
      - {name: resurrected_revenue, data_type: double, description: From resurrected customers.}
      - {name: expansion_revenue, data_type: double, description: What retained customers spent beyond that.}
      - {name: refunded_revenue, data_type: double, description: Refunds to customers who were not active; zero or negative.}
      - {name: contraction_revenue, data_type: double, description: What retained customers spent less than before.}
      - {name: lapsed_revenue, data_type: double, description: The lapsed customers' revenue in the previous period.}
      - {name: revenue_basis, data_type: string, description: "{{ doc('attrition', 'revenue_basis') }}"}
