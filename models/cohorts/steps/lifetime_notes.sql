{{ config(enabled=attrition.is_on('churn'), materialized='view') }}

select
    'cohorts' as part,
    customers.segment,
    'Too few customers with a known start have left to estimate an average lifetime.' as reason,
    'More history.' as needed
from {{ ref('attrition', 'stg_customers') }} as customers
left join {{ ref('attrition', 'cohorts__survivorship') }} as lifetimes
    on customers.segment = lifetimes.segment and lifetimes.method = 'all_cohorts'
where lifetimes.lifetime_months is null
group by customers.segment
