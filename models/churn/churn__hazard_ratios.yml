models:
  - name: churn__hazard_ratios
    description: >
      One row for each segment, model and covariate, from a Cox fit on tenure in weeks with delayed entry and
      Efron ties. Covariates left out are named in run__notes.
    data_tests:
      - attrition.grain:
          arguments: {columns: [segment, model, covariate]}
      - attrition.finite
      - attrition.holds:
          name: churn__hazard_ratios_in_range
          arguments:
            conditions:
              - lower <= hazard_ratio
              - hazard_ratio <= coalesce(upper, hazard_ratio)
    columns:
      - name: segment
        data_type: string
        description: "{{ doc('attrition', 'segment') }}"
      - name: model
        data_type: string
        description: >
          `time_varying`, where covariates are updated each week.
      - name: covariate
        data_type: string
        description: A behaviour, a numeric attribute, or `attribute = level`.
      - name: basis
        data_type: string
        description: "{{ doc('attrition', 'churn_basis') }}"
      - name: event
        data_type: string
        description: What the hazard is of. For `churn` a ratio above 1 is bad; for `next activity` it is good.
      - name: unit
        data_type: string
        description: The change in the covariate that the ratio compares.
      - name: standard_deviation
        data_type: double
        description: The size of that change on the scale named in unit; empty for yes-or-no covariates.
      - name: hazard_ratio
        data_type: double
        description: The factor on the weekly hazard, with the other covariates held fixed.
      - name: lower
        data_type: double
        description: Lower end of the 95% interval.
      - name: upper
        data_type: double
        description: Upper end of the 95% interval; empty when unbounded.
      - name: coefficient
        data_type: double
        description: The natural logarithm of the hazard ratio.
      - name: standard_error
        data_type: double
        description: Of the coefficient; clustered by customer when the event recurs.
      - name: p_value
        data_type: double
        description: Two-sided Wald test of no effect, with no correction for multiple tests.
      - name: customers
        data_type: bigint
        description: Customers in the fit.
      - name: events
        data_type: bigint
        description: Events in the fit.
