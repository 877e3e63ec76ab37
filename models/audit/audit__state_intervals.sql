{{ config(enabled=attrition.is_on('audit')) }}

with intervals as (
    select * from {{ ref('attrition', 'audit_intervals') }}
)

select
    model_id,
    cast(chain_position as bigint) as chain_position,
    lifecycle_status,
    lifecycle_class,
    valid_from,
    valid_to,
    reason,
    is_adopted,
    is_retirement,
    is_reactivation
from intervals
order by model_id, chain_position
