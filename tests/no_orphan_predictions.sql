{{ config(enabled=attrition.is_on('ledger'), tags=['ledger_invariant']) }}

-- Every prediction's model has a row, or a tombstone in the ledger.
select
    model_id,
    entry_id,
    detail
from {{ ref('attrition', 'ledger__violations') }}
where invariant = 'no_orphan_predictions'
