models:
  - name: validation_route_counts
    description: Customers by route and hidden mechanism, for each segment, set of features and population.
