models:
  - name: validation_hazards
    description: One row for each simulated customer, with their true hazards and where week 0 falls among them.
