{{ config(enabled=attrition.is_on('ledger'), materialized='view') }}

with entries as (
    select * from {{ ref('attrition', 'ledger_entries') }}
)

select
    model_id,
    entry_id,
    'hash_mismatch' as violation,
    case
        when has_json_evidence then 'does not match its entry_hash'
        else 'has evidence that is not JSON'
    end as fault
from entries
where not hash_matches

union all

select
    model_id,
    entry_id,
    'broken_link' as violation,
    case
        when chain_position = 1 then 'starts its chain, but its prev_hash is not the genesis hash'
        else 'has a prev_hash that is not the hash of the entry before it'
    end as fault
from entries
where not link_matches

union all

select
    model_id,
    entry_id,
    'broken_continuity' as violation,
    'moves from "' || coalesce(from_status, '') || '", but the model was "'
    || coalesce(previous_status, '') || '"' as fault
from entries
where from_status is distinct from previous_status

union all

select
    model_id,
    entry_id,
    'repeated_id' as violation,
    'shares its id with a different entry' as fault
from entries
where not has_own_id
