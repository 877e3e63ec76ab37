{{ config(enabled=attrition.is_on('cohorts')) }}

select
    segment,
    period,
    {{ attrition.mrr_bridge() }}
from {{ ref('attrition', 'mrr_movements') }}
group by segment, period
order by segment, period
