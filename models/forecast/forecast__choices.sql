{{ config(enabled=attrition.is_on('forecast')) }}

with fit as (
    select * from {{ ref('attrition', 'forecast_fit') }}
),

weights as (
    select * from {{ ref('attrition', 'forecast__weights') }}
),

strategies as (
    select * from {{ ref('attrition', 'forecast_grid__selection_strategies') }}
),

guards as (
    select
        fit.segment,
        fit.guard.metric,
        fit.guard.guarded_ratios
    from fit
    where fit.kind = 'guard'
),

chosen as (
    select
        segment,
        metric,
        case when count(*) = 1 then min(candidate) else 'combined' end as specification
    from weights
    group by segment, metric
)

select
    chosen.segment,
    chosen.metric,
    chosen.specification,
    cast(coalesce(strategies.origins, 0) as integer) as origins,
    strategies.total_wape as loss,
    floors.total_wape as floor_loss,
    cast(guards.guarded_ratios as bigint) as guarded_ratios
from chosen
inner join guards on chosen.segment = guards.segment and chosen.metric = guards.metric
left join strategies
    on
        chosen.segment = strategies.segment
        and chosen.metric = strategies.metric
        and strategies.is_published
left join strategies as floors
    on
        chosen.segment = floors.segment
        and chosen.metric = floors.metric
        and floors.strategy = 'floor'
order by chosen.segment, chosen.metric
