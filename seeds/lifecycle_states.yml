seeds:
  - name: lifecycle_states
    description: The class of each built-in lifecycle state. `attrition_states` adds to it.
    config:
      column_types: {lifecycle_status: string, lifecycle_class: string}
    columns:
      - name: lifecycle_status
        description: >
          A state. `born` is where each ledger chain starts; `hard_deleted` stands for a missing
          model row.
      - name: lifecycle_class
        description: "`live`, `retired` or `other`."
