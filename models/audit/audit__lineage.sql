{{ config(enabled=attrition.is_on('audit')) }}

with recursive records as (
    select * from {{ ref('attrition', 'audit_records') }}
),

-- A model has one parent, so a walk can only loop through its own start. It stops at every
-- eliminated model, where another walk begins, and so it always ends.
descendants as (
    select
        model_id,
        model_id as eliminated_ancestor_id,
        0 as depth,
        false as is_end
    from records
    where is_eliminated
    union all
    select
        records.model_id,
        descendants.eliminated_ancestor_id,
        descendants.depth + 1 as depth,
        records.is_eliminated as is_end
    from descendants
    inner join records on descendants.model_id = records.parent_id
    where not descendants.is_end
)

select
    records.model_id,
    records.parent_id,
    descendants.eliminated_ancestor_id,
    descendants.depth,
    records.lifecycle_status,
    records.lifecycle_class,
    records.n,
    cast(records.hits as double) / nullif(records.n, 0) as hit_rate
from descendants
inner join records on descendants.model_id = records.model_id
where descendants.model_id != descendants.eliminated_ancestor_id
order by descendants.eliminated_ancestor_id, descendants.depth, records.model_id
