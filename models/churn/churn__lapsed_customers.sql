{{ config(enabled=attrition.is_on('churn')) }}

with customers as (
    select * from {{ ref('attrition', 'churn_customers') }}
)

select
    segment,
    customer_id,
    {{ attrition.churn_basis('is_inferred') }} as basis,
    last_active_on,
    silent_weeks,
    peer_group,
    lapsed_after_weeks,
    return_rate as peer_return_rate,
    lifetime_revenue
from customers
where standing = 'lapsed'
order by segment, customer_id
