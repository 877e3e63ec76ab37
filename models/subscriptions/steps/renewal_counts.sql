{{ config(enabled=attrition.is_on('cohorts'), materialized='view') }}

select
    -- Under another name, every segment's fit is given the rows of all.
    segment as counted_segment,
    billing_interval,
    greatest(known_until, due_on + {{ attrition.retry_days() }} + 1) as settled_on,
    count(*) as renewals,
    count(case when ends_on = leaves_on then 1 end) as leavers
from {{ ref('attrition', 'subscription_cycles') }}
where known_until is not null
group by 1, 2, 3
