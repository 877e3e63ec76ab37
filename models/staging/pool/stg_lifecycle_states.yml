models:
  - name: stg_lifecycle_states
    description: One row for each lifecycle state with a class, from the seed and `attrition_states`.
