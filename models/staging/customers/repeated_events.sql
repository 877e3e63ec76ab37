{{ config(enabled=attrition.is_on('churn')) }}

select event_id
from {{ ref('attrition', 'read_activity') }}
where event_id is not null
group by event_id
having count(*) > 1
