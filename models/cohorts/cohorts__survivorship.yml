models:
  - name: cohorts__survivorship
    description: >
      One row for each segment and method: a customer's average lifetime and value as they are
      commonly computed, beside the figure that counts everyone. Opening cohorts are left out.
    data_tests:
      - attrition.sound:
          name: cohorts__survivorship_is_sound
          arguments:
            grain: [segment, method]
            conditions:
              - lifetime_months >= 0
              - observed_lifetime_months <= lifetime_months + 1e-9
              - method != 'all_cohorts' or lifetime_gap = 0
    columns:
      - {name: segment, data_type: string, description: "{{ doc('attrition', 'segment') }}"}
      - name: method
        data_type: string
        description: >
          `all_cohorts` counts everyone for as long as they have been followed, and projects the
          rest of their lives up to ten years. `current_only` and `leavers_only` average over those
          customers alone. `one_over_churn` inverts the last year's rate of leaving.
      - name: customers
        data_type: bigint
        description: >
          Customers counted, and a subscriber once more for each return. For `one_over_churn`, those
          who left in that year.
      - name: lifetime_months
        data_type: double
        description: >
          The average time from joining to leaving. With no churn dates, a lapsed customer left on
          the day of their last activity. For `all_cohorts`, null if over two thirds of it would be
          projected.
      - name: lifetime_gap
        data_type: double
        description: How far that is over the all-cohort figure, as a share of it.
      - name: lifetime_value
        data_type: double
        description: Average net revenue over that time, not discounted. Null with no amounts.
      - name: value_gap
        data_type: double
        description: How far that is over the all-cohort figure, as a share of it.
      - name: months_followed
        data_type: double
        description: For `all_cohorts`, the age up to which enough customers have been followed.
      - name: observed_lifetime_months
        data_type: double
        description: The part of its lifetime that lies within those months, and is not projected.
      - {name: observed_lifetime_value, data_type: double, description: The same part of its value.}
