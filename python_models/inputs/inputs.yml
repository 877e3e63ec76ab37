models:
  - name: settings
    description: One row with every variable, checked and with its default. All else descends from it.
  - name: read_activity
    description: &reader >
      Checks every cell of its input. One row has the `query` for the typed rows, which is the body
      of the input's `loaded_` view; any other rows are a copy of an input that had to be parsed.
  - {name: read_subscriptions, description: *reader}
  - {name: read_customers, description: *reader}
  - {name: read_exchange_rates, description: *reader}
  - {name: read_earlier_totals, description: *reader}
  - {name: read_acquisition_cost, description: *reader}
  - {name: read_cohorts, description: *reader}
  - {name: read_predictions, description: *reader}
  - {name: read_models, description: *reader}
  - {name: read_ledger, description: *reader}
