{{ config(enabled=project_name == 'attrition', materialized='view') }}

with offsets as (
    select {{ attrition.integer_range('0', '109572') }} as day_offset
)

select date '1900-01-01' + day_offset as date_day
from offsets
