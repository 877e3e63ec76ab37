{{ config(enabled=attrition.is_on('churn')) }}

{% set longest_window = 104 %}

with customers as (
    select * from {{ ref('attrition', 'churn_customers') }}
    where segment_has_activity
),

-- The weeks of joining and of leaving are partial, and would read as changes.
ends as (
    select
        segment,
        customer_key,
        first_seen_week + 1 as first_whole_week,
        case standing
            when 'churned' then churn_week - 1
            when 'lapsed' then coalesce(last_active_week, first_seen_week)
            else -1
        end as last_week
    from customers
)

select
    segment,
    customer_key,
    greatest(first_whole_week, last_week - {{ longest_window }} + 1) as first_week,
    last_week
from ends
