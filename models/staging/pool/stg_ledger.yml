models:
  - name: stg_ledger
    description: >
      One row for each distinct ledger entry. `model_id_text`, `from_state`, `to_state` and
      `at_text` stay as stored, for hashing; `model_id`, `from_status` and `to_status` are spelled
      as in the models. Entries that share an id and disagree all stay, to be reported.
