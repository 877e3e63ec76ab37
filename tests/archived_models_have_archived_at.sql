{{ config(enabled=attrition.is_on('ledger'), tags=['ledger_invariant']) }}

-- Every archived model has archived_at, or a ledger entry that archives it.
select
    model_id,
    entry_id,
    detail
from {{ ref('attrition', 'ledger__violations') }}
where invariant = 'archived_models_have_archived_at'
