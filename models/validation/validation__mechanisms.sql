{{ config(enabled=attrition.is_on('demo')) }}

with customers as (
    select * from {{ ref('attrition', 'validation_customers') }}
)

select
    mechanism,
    count(*) as customers,
    count(churn_week) as churned,
    count(onset_week) as with_onset,
    cast(count(churn_week) as double) / count(*) as churned_share
from customers
group by mechanism
