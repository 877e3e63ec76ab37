models:
  - name: cohorts__revenue_retention
    description: >
      One row for each segment, complete period and lookback: what the customers who paid a period
      earlier, or a year earlier, pay now. A period whose base is empty has no row.
    data_tests:
      - attrition.sound:
          name: cohorts__revenue_retention_is_sound
          arguments:
            grain: [segment, period, lookback_periods]
            conditions: [net_revenue_retention >= gross_revenue_retention]
    columns:
      - {name: segment, data_type: string, description: "{{ doc('attrition', 'segment') }}"}
      - {name: period, data_type: date, description: "{{ doc('attrition', 'period') }}"}
      - {name: lookback_periods, data_type: integer, description: "How far back the base period is: 1, or a year's periods."}
      - {name: base_customers, data_type: bigint, description: Customers with positive net revenue in the base period.}
      - {name: base_revenue, data_type: double, description: Their net revenue then.}
      - {name: revenue, data_type: double, description: "Their net revenue in this period, with nobody below zero."}
      - {name: capped_revenue, data_type: double, description: "The same, with each customer held between zero and their base."}
      - {name: net_revenue_retention, data_type: double, description: "`revenue` over `base_revenue`."}
      - {name: gross_revenue_retention, data_type: double, description: "`capped_revenue` over `base_revenue`; at most 1."}
      - {name: revenue_basis, data_type: string, description: "{{ doc('attrition', 'revenue_basis') }}"}
