models:
  - name: validation__routes
    description: >
      One row for each route, with the hidden mechanism that is commonest on it.
    data_tests:
      - attrition.sound:
          name: validation__routes_is_sound
          arguments:
            conditions:
              - purity between 0.2 and 1
              - recall between 0 and 1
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
      - name: route
        data_type: string
        description: "{{ doc('attrition', 'churn_route') }}"
      - name: customers
        data_type: bigint
        description: Customers of the population on the route.
      - name: dominant_mechanism
        data_type: string
        description: The commonest mechanism among them.
      - name: purity
        data_type: double
        description: Its share of the route.
      - name: recall
        data_type: double
        description: The route's share of the population's customers with that mechanism.
