models:
  - name: ledger_entries
    description: One row for each entry, with its place in its chain and the result of each check.
  - name: ledger_entry_faults
    description: One row for each check that an entry fails, and one if the checkpoint disagrees.
  - name: ledger_models
    description: One row for each model with a row or a chain, and what the ledger says of it.

unit_tests:
  - name: ledger_models_match_a_reactivation_to_its_entry
    model: ledger_models
    given:
      - input: ref('attrition', 'stg_lifecycle_states')
        rows:
          - {lifecycle_status: active, lifecycle_class: live}
          - {lifecycle_status: evolving, lifecycle_class: live}
          - {lifecycle_status: demoted, lifecycle_class: retired}
      - input: ref('attrition', 'stg_models')
        format: csv
        rows: |
          model_id,reactivated_at
          recorded,2024-06-01 00:00:00
          adopted,2024-06-01 00:00:00
          only_an_earlier_return,2024-06-01 00:00:00
          only_promoted,2024-06-01 00:00:00
      - input: ref('attrition', 'ledger_entries')
        format: csv
        rows: |
          model_id,chain_position,from_status,to_status,recorded_on,is_adopted
          recorded,3,demoted,active,2024-05-31,false
          adopted,1,born,demoted,2024-09-01,true
          only_an_earlier_return,3,demoted,active,2024-05-30,false
          only_promoted,2,evolving,active,2024-06-01,false
    expect:
      format: csv
      rows: |
        model_id,has_reactivation_entry
        recorded,true
        adopted,true
        only_an_earlier_return,false
        only_promoted,false
