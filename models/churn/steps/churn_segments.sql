{{ config(enabled=attrition.is_on('churn'), materialized='view') }}

select distinct
    segment,
    is_inferred
from {{ ref('attrition', 'churn_spells') }}
