models:
  - name: churn__proportional_hazards
    description: >
      One row for each segment, model and covariate, testing the scaled Schoenfeld residuals for a trend in the
      rank of the event time. A trend means the hazard ratio is an average over tenure.
    data_tests:
      - attrition.sound:
          name: churn__proportional_hazards_is_sound
          arguments:
            grain: [segment, model, covariate]
            conditions:
              - p_value between 0 and 1
    columns:
      - name: segment
        data_type: string
        description: "{{ doc('attrition', 'segment') }}"
      - name: model
        data_type: string
        description: >
          `time_varying`, or `stratified` for the refit on its worst violator.
      - name: covariate
        data_type: string
        description: As in churn__hazard_ratios, or `(all)` for the joint test.
      - name: basis
        data_type: string
        description: "{{ doc('attrition', 'churn_basis') }}"
      - name: event
        data_type: string
        description: "{{ doc('attrition', 'churn_event') }}"
      - name: stratified_on
        data_type: string
        description: "{{ doc('attrition', 'churn_stratified_on') }}"
      - name: statistic
        data_type: double
        description: The chi-squared score statistic.
      - name: degrees_of_freedom
        data_type: integer
        description: One for a single covariate.
      - name: p_value
        data_type: double
        description: With no correction for multiple tests or for clustering.
      - name: is_violated
        data_type: boolean
        description: Whether p_value is below 0.05.
