models:
  - name: validation__route_recovery
    description: >
      One row for each segment, set of features and population, saying how well routes recover the hidden
      mechanisms.
    data_tests:
      - attrition.sound:
          name: validation__route_recovery_is_sound
          arguments:
            conditions:
              - adjusted_rand_index between -1 and 1
              - slow_fade_recall between 0 and 1
    columns:
      - name: segment
        data_type: string
        description: "{{ doc('attrition', 'segment') }}"
      - name: features
        data_type: string
        description: "{{ doc('attrition', 'validation_features') }}"
      - name: population
        data_type: string
        description: "{{ doc('attrition', 'validation_population') }}"
      - name: slow_fade_recall
        data_type: double
        description: "{{ doc('attrition', 'validation_recall') }}"
      - name: stable_low_recall
        data_type: double
        description: "{{ doc('attrition', 'validation_recall') }}"
      - name: abrupt_exit_recall
        data_type: double
        description: "{{ doc('attrition', 'validation_recall') }}"
      - name: promo_dependent_recall
        data_type: double
        description: "{{ doc('attrition', 'validation_recall') }}"
      - name: healthy_active_recall
        data_type: double
        description: "{{ doc('attrition', 'validation_recall') }}"
      - name: customers
        data_type: bigint
        description: Customers in the population.
      - name: adjusted_rand_index
        data_type: double
        description: Agreement of routes with mechanisms, where 0 is chance and 1 is perfect.
