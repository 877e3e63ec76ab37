{{ config(enabled=attrition.is_on('churn')) }}

select * from {{ ref('attrition', 'reconciled_activity') }}
where outcome = 'used'
