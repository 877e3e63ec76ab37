models:
  - name: cohorts__breakdowns
    description: >
      One row for each segment, breakdown, group and age up to a year: how many of each kind of
      customer stay, and what they spend. Compare groups at one age. Opening cohorts are left out.
    data_tests:
      - attrition.sound:
          name: cohorts__breakdowns_is_sound
          arguments:
            grain: [segment, breakdown, group_name, age]
            conditions:
              - customers_followed between 0 and customers
              - retention_lower <= retention and retention <= retention_upper
              - value_lower <= value and value <= value_upper
    columns:
      - {name: segment, data_type: string, description: "{{ doc('attrition', 'segment') }}"}
      - {name: breakdown, data_type: string, description: The column that customers are grouped by.}
      - name: group_name
        data_type: string
        description: >
          Its value. `(none)` is an empty one, and `(other)` pools all but the 20 largest groups.
      - {name: age, data_type: integer, description: "{{ doc('attrition', 'age') }}"}
      - {name: customers, data_type: bigint, description: "The group's customers, of any age."}
      - name: customers_followed
        data_type: bigint
        description: Those who have completed this age.
      - name: retention
        data_type: double
        description: The share of them who were active at this age.
      - name: retention_lower
        data_type: double
        description: The low end of its 95% Wilson interval.
      - {name: retention_upper, data_type: double, description: The high end.}
      - name: value
        data_type: double
        description: Their mean net revenue from age 0 to this one.
      - name: value_lower
        data_type: double
        description: The low end of its 95% interval. Null for one customer.
      - {name: value_upper, data_type: double, description: The high end.}
      - name: value_with_forecast
        data_type: double
        description: >
          `value` over all the group's customers, with the forecast standing in for ages that they
          have not reached. Null beyond the forecast.
      - name: first_year_value
        data_type: double
        description: "`value` at the last age of the first year. The same on all the group's rows."
      - name: forecast_value
        data_type: double
        description: >
          Revenue expected over the horizon, for each of the group's customers whatever their age.
          The same on all the group's rows.
