{{ config(enabled=attrition.is_on('ledger')) }}

with entries as (
    select * from {{ ref('attrition', 'ledger_entries') }}
),

ledger as (
    select * from {{ ref('attrition', 'stg_ledger') }}
),

kept as (
    select * from {{ ref('attrition', 'ledger_checkpoint') }}
),

-- What the ledger now holds in the range of ids that the checkpoint covers.
covered as (
    select
        count(*) as entries,
        {{ attrition.sha256_hex(attrition.ordered_concat(
            "cast(ledger.entry_id as string) || ':' || coalesce(ledger.entry_hash, '') || ';'",
            'ledger.entry_key'
        )) }} as digest
    from ledger
    inner join kept on ledger.entry_id <= kept.last_id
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

union all

select
    cast(null as string) as model_id,
    kept.last_id as entry_id,
    'checkpoint_mismatch' as violation,
    'covers ' || cast(kept.entries as string) || ' entries up to id '
    || cast(kept.last_id as string) || ', but '
    || case
        when covered.entries = kept.entries then 'they have been rewritten'
        else 'the ledger has ' || cast(covered.entries as string)
    end as fault
from kept
cross join covered
where covered.entries != kept.entries or covered.digest != kept.digest
