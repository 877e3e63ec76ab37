{{ config(enabled=attrition.is_on('periods'), materialized='view') }}

select
    *,
    cast(occurred_at as date) as occurred_on,
    {{ attrition.not_kept_for('activity') }} as not_kept_for
from {{ ref('attrition', 'loaded_activity') }}
