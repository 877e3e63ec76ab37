{{ config(enabled=attrition.is_on('ledger')) }}

-- Keep this model a leaf: dbt skips the children of a model whose test fails.

with predictions as (
    select * from {{ ref('attrition', 'stg_predictions') }}
),

models as (
    select * from {{ ref('attrition', 'ledger_models') }}
),

entry_faults as (
    select * from {{ ref('attrition', 'ledger_entry_faults') }}
),

orphans as (
    select
        predictions.model_id,
        count(*) as prediction_count
    from predictions
    left join models
        on
            predictions.model_id = models.model_id
            and (models.has_row or models.ledger_status = 'hard_deleted')
    where models.model_id is null
    group by predictions.model_id
),

ledger_faults as (
    select
        violation,
        model_id,
        entry_id,
        case
            when violation = 'checkpoint_mismatch'
                then 'The checkpoint ' || fault || '. Restore the ledger from a trusted copy.'
            else
                'Entry ' || cast(entry_id as string) || ' ' || fault
                || '. Restore the chain from a trusted copy.'
        end as detail
    from entry_faults

    union all

    select
        'status_mismatch' as violation,
        model_id,
        last_entry_id as entry_id,
        case
            when has_row then 'The model is "' || lifecycle_status || '"'
            else 'The model has no row'
        end
        || ', but its last entry leaves it "' || coalesce(ledger_status, '')
        || '". Undo the change, or record it with `attrition ledger record`.' as detail
    from models
    where has_entries and lifecycle_status is distinct from ledger_status

    union all

    select
        'unrecorded_status' as violation,
        model_id,
        cast(null as bigint) as entry_id,
        'The model is "' || lifecycle_status
        || '" and has no ledger entry. Run `attrition ledger adopt`.' as detail
    from models
    where not has_entries and lifecycle_class != 'live'

    union all

    select
        'unrecorded_reactivation' as violation,
        model_id,
        cast(null as bigint) as entry_id,
        'The model was reactivated on ' || cast(cast(reactivated_at as date) as string)
        || ' and no entry accounts for it. Run `attrition ledger adopt`.' as detail
    from models
    where reactivated_at is not null and not has_reactivation_entry
)

select
    'no_orphan_predictions' as invariant,
    'orphan_predictions' as violation,
    model_id,
    cast(null as bigint) as entry_id,
    prediction_count as orphan_predictions,
    cast(prediction_count as string) || ' prediction(s) '
    || case
        when model_id is null then 'have no model_id. Fill it in.'
        else
            'belong to a model with no row. Restore the row, '
            || 'or give it a tombstone with `attrition ledger adopt`.'
    end as detail
from orphans

union all

select
    'archived_models_have_archived_at' as invariant,
    'undated_archive' as violation,
    model_id,
    cast(null as bigint) as entry_id,
    cast(null as bigint) as orphan_predictions,
    'The model is archived, and nothing says when. '
    || 'Set archived_at, or run `attrition ledger adopt`.' as detail
from models
where lifecycle_status = 'archived' and not has_archive_date

union all

select
    'ledger_verifies_from_genesis' as invariant,
    violation,
    model_id,
    entry_id,
    cast(null as bigint) as orphan_predictions,
    detail
from ledger_faults
order by invariant, violation, model_id nulls last, entry_id nulls last, detail
