models:
  - name: validation_customers
    description: One row for each simulated customer, with their mechanism and the week it took hold, if it has.
