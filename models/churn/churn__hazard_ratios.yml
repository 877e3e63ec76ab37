models:
  - name: churn__hazard_ratios
    description: >
      One row for each segment, model and covariate, from a Cox fit on tenure in weeks with delayed entry and
      Efron ties. Covariates left out are named in run__notes.
    data_tests:
      - attrition.sound:
          name: churn__hazard_ratios_is_sound
          arguments:
            grain: [segment, model, covariate]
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
          `time_varying` updates the covariates each week, and `snapshot` freezes them in week 13 of tenure.
          `stratified` refits the first with strata for its worst violator of proportional hazards.
          `between_customers` is for a customer's mean so far, and `within_customer` for a departure from it.
      - name: covariate
        data_type: string
        description: A behaviour, a numeric attribute, or `attribute = level`.
      - name: basis
        data_type: string
        description: "{{ doc('attrition', 'churn_basis') }}"
      - name: event
        data_type: string
        description: "{{ doc('attrition', 'churn_event') }}"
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
        description: Of the coefficient; clustered if asked, and by customer when the event recurs.
      - name: p_value
        data_type: double
        description: Two-sided Wald test of no effect, with no correction for multiple tests.
      - name: customers
        data_type: bigint
        description: Customers in the fit.
      - name: events
        data_type: bigint
        description: Events in the fit.
      - name: stratified_on
        data_type: string
        description: "{{ doc('attrition', 'churn_stratified_on') }}"
      - name: is_reversal
        data_type: boolean
        description: >
          True where the snapshot and time-varying intervals lie on opposite sides of 1. Empty for other models,
          and where only one of the two has this covariate.

unit_tests:
  - name: churn_a_reversal_needs_both_intervals_to_exclude_one
    model: churn__hazard_ratios
    given:
      - input: ref('attrition', 'churn_segments')
        rows: [{segment: a, is_inferred: false}]
      - input: ref('attrition', 'churn_effects')
        format: csv
        rows: |
          segment,kind,model,covariate,coefficient,standard_error
          a,hazard_ratio,snapshot,reversed,0.3,0.1
          a,hazard_ratio,time_varying,reversed,-0.3,0.1
          a,hazard_ratio,stratified,reversed,-0.3,0.1
          a,hazard_ratio,snapshot,unsure,0.3,0.2
          a,hazard_ratio,time_varying,unsure,-0.3,0.1
          a,hazard_ratio,time_varying,alone,0.3,0.1
    expect:
      format: csv
      rows: |
        model,covariate,is_reversal
        snapshot,reversed,true
        time_varying,reversed,true
        stratified,reversed,
        snapshot,unsure,false
        time_varying,unsure,false
        time_varying,alone,
