models:
  - name: forecast__beta_geometric
    description: >
      One row for each segment and count of survivors: the shifted-beta-geometric fit. Empty unless
      churn is observed.
    data_tests:
      - attrition.sound:
          name: forecast__beta_geometric_is_sound
          arguments: {grain: [segment, counted]}
    columns:
      - {name: segment, data_type: string, description: "{{ doc('attrition', 'segment') }}"}
      - name: counted
        data_type: string
        description: >
          `customers`, or a metric of a ready-made triangle that never rises.
      - name: alpha
        data_type: double
        description: The chance of leaving at age n is alpha / (alpha + beta + n - 1).
      - name: beta
        data_type: double
        description: Small values of both mean that customers differ widely.
      - {name: log_likelihood, data_type: double, description: At the fit.}
