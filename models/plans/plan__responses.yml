models:
  - name: plan__responses
    description: >
      One row for each segment, metric, period and step of churn from 0.5 to 1.5: what a slider needs
      to redraw the forecast. A scenario is `forecast + (acquisition - 1) * from_new_customers`, times
      the price for an amount. Segments add up.
    data_tests:
      - attrition.sound:
          name: plan__responses_is_sound
          arguments: {grain: [segment, metric, churn, period]}
    columns:
      - {name: segment, data_type: string, description: "{{ doc('attrition', 'segment') }}"}
      - name: metric
        data_type: string
        description: "`revenue`, `total_revenue`, `active_customers` or `mrr`."
      - {name: churn, data_type: double, description: What each chance of leaving is multiplied by.}
      - {name: period, data_type: date, description: "{{ doc('attrition', 'period') }}"}
      - name: forecast
        data_type: double
        description: The forecast at that churn. Null where no rate of leaving could be measured.
      - name: from_new_customers
        data_type: double
        description: The part of it from customers who have yet to join.
