{{ config(enabled=attrition.is_on('audit')) }}

with outcomes as (
    select * from {{ ref('attrition', 'audit_rule_outcomes') }}
)

select
    rule,
    replayed_on,
    models_removed,
    survivor_rate - pool_rate as published_lift,
    later_n,
    later_removed_n,
    later_removed_hits / nullif(later_removed_n, 0) as later_removed_rate,
    later_survivor_rate,
    later_survivor_rate - later_pool_rate as later_lift
from outcomes
where replayed_on is not null
order by rule, replayed_on
