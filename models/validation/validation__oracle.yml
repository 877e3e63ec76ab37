models:
  - name: validation__oracle
    description: >
      One row for each segment, split and protocol of churn__model_comparison, with the ceiling on its
      concordance. Updated weekly, the oracle is the true hazard. Frozen, it is a Cox model of the hidden
      mechanism and the true hazards at the landmark.
    data_tests:
      - attrition.sound:
          name: validation__oracle_is_sound
          arguments: {grain: [segment, split, protocol]}
    columns:
      - name: segment
        data_type: string
        description: "{{ doc('attrition', 'segment') }}"
      - name: split
        data_type: string
        description: As in churn__model_comparison, with the same customers.
      - name: protocol
        data_type: string
        description: "{{ doc('attrition', 'churn_protocol') }}"
      - name: concordance
        data_type: double
        description: The oracle's Harrell's C.
      - name: concordance_lower
        data_type: double
        description: Lower end of its 95% interval.
      - name: concordance_upper
        data_type: double
        description: Upper end of its 95% interval.
      - name: gain_over_recency
        data_type: double
        description: That less the concordance of recency alone.
      - name: gain_over_recency_lower
        data_type: double
        description: Lower end of its paired 95% interval.
      - name: gain_over_recency_upper
        data_type: double
        description: Upper end of its paired 95% interval.
      - name: best_model_concordance
        data_type: double
        description: The highest that any model reached without the truth.
