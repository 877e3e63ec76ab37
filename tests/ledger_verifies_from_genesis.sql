{{ config(enabled=attrition.is_on('ledger'), tags=['ledger_invariant']) }}

-- Every chain verifies, and the ledger accounts for each model's status.
select
    model_id,
    entry_id,
    detail
from {{ ref('attrition', 'ledger__violations') }}
where invariant = 'ledger_verifies_from_genesis'
