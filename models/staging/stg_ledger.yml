models:
  - name: stg_ledger
    description: >
      One row for each distinct ledger entry. `from_state`, `to_state` and `at_text` stay as stored,
      for hashing; `from_status` and `to_status` are spelled as the models' statuses are. Entries
      that share an id and disagree all stay, to be reported as violations.
