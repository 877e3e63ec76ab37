models:
  - name: settings
    description: One row with every variable, checked and with its default. All else descends from it.
  - name: read_activity
    description: The activity input, parsed; empty if it is absent. Clean Parquet files are not copied.
    config:
      post_hook: "{{ attrition.leave_in_place() }}"
  - {name: read_customers, description: "The customers input, parsed; empty if it is absent."}
  - {name: read_cohorts, description: "The ready-made triangle, placed in periods; empty if it is absent."}
  - {name: read_predictions, description: "The predictions input, parsed; empty if it is absent."}
  - {name: read_models, description: "The models input, parsed; empty if it is absent."}
  - {name: read_ledger, description: "The ledger input, with its hashed text as stored; empty if it is absent."}
