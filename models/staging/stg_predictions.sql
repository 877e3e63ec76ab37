{{ config(enabled=attrition.is_on('ledger'), post_hook="{{ attrition.stop_on_problem() }}") }}

with predictions as (
    select
        prediction_id,
        model_id,
        created_at,
        hit,
        -- With no such column everything is settled; an empty cell in one is not.
        coalesce(settled, not has_settled) as settled
    from {{ ref('attrition', 'read_predictions') }}
),

distinct_rows as (
    select
        prediction_id,
        model_id,
        created_at,
        hit,
        settled,
        count(*) as copies
    from predictions
    group by prediction_id, model_id, created_at, hit, settled
)

select
    prediction_id,
    model_id,
    created_at,
    cast(created_at as date) as created_on,
    -- Decimals sum to the same value in any order.
    cast(hit as decimal(18, 15)) as hit,
    settled,
    settled and hit is not null as is_graded,
    copies,
    case
        when count(*) over (partition by prediction_id) > 1
            then
                'attrition_predictions has rows that disagree for prediction_id "'
                || prediction_id || '". Keep one row for each prediction.'
    end as problem
from distinct_rows
