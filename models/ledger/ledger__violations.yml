models:
  - name: ledger__violations
    description: >
      Everything that breaks one of the three invariants, whatever the as-of date. One row for each
      violation, model and entry. Empty when the books are sound.
    columns:
      - name: invariant
        data_type: string
        description: The name of the dbt test that this row fails.
      - name: violation
        data_type: string
        description: >
          `orphan_predictions`, `undated_archive`, `hash_mismatch`, `broken_link`,
          `broken_continuity`, `repeated_id`, `checkpoint_mismatch`, `status_mismatch`,
          `unrecorded_status` or `unrecorded_reactivation`.
      - name: model_id
        data_type: string
        description: The model at fault. Null for a checkpoint, and for predictions that name none.
      - name: entry_id
        data_type: bigint
        description: The `id` of the entry at fault, if there is one, or the last that a checkpoint covers.
      - name: orphan_predictions
        data_type: bigint
        description: How many predictions, graded or not, a missing model left. Null on other rows.
      - name: detail
        data_type: string
        description: What is wrong, and the fix.

unit_tests:
  - name: violations_accept_tombstones_and_live_models_with_no_entry
    model: ledger__violations
    given:
      - input: ref('attrition', 'stg_predictions')
        rows: [{model_id: live}, {model_id: tombstoned}, {model_id: gone}, {model_id: gone}]
      - input: ref('attrition', 'ledger_entry_faults')
        rows: []
      - input: ref('attrition', 'ledger_models')
        format: csv
        rows: |
          model_id,lifecycle_status,lifecycle_class,has_row,has_entries,ledger_status,has_archive_date
          live,active,live,true,false,,false
          tombstoned,hard_deleted,,false,true,hard_deleted,false
          shelved,archived,retired,true,false,,false
          drifted,active,live,true,true,demoted,false
    expect:
      format: csv
      rows: |
        invariant,violation,model_id,orphan_predictions
        no_orphan_predictions,orphan_predictions,gone,2
        archived_models_have_archived_at,undated_archive,shelved,
        ledger_verifies_from_genesis,unrecorded_status,shelved,
        ledger_verifies_from_genesis,status_mismatch,drifted,
