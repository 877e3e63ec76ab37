{{ config(enabled=attrition.is_on('audit')) }}

{% set min_later_n = 20 %}

with outcomes as (
    select * from {{ ref('attrition', 'audit_rule_outcomes') }}
),

-- Survivors are compared with their own month, so that easy and hard months cancel. The variance
-- is that of removing as many of the month's predictions at random.
months as (
    select
        rule,
        replayed_on,
        later_n,
        later_removed_n,
        later_n * (later_survivor_rate - later_pool_rate) as gain,
        later_pool_rate * (1 - later_pool_rate) * later_n * later_n * later_removed_n
        / (later_n - later_removed_n) / greatest(later_n - 1, 1) as gain_variance
    from outcomes
    where later_removed_n < later_n
),

replays as (
    select
        rule,
        cast(sum(later_removed_n) as bigint) as removed_n,
        {{ attrition.ordered_aggregate('sum', 'gain', 'replayed_on') }} / sum(later_n) as lift,
        case
            when least(sum(later_removed_n), sum(later_n - later_removed_n)) >= {{ min_later_n }}
                then
                    {{ attrition.z_95() }} / sum(later_n)
                    * sqrt({{ attrition.ordered_aggregate('sum', 'gain_variance', 'replayed_on') }})
        end as margin
    from months
    group by rule
)

select
    outcomes.rule,
    outcomes.models_removed,
    outcomes.removed_n,
    outcomes.removed_hits,
    outcomes.removed_hits / nullif(outcomes.removed_n, 0) as removed_rate,
    outcomes.survivor_rate,
    outcomes.survivor_rate - outcomes.pool_rate as lift,
    outcomes.removed_n / outcomes.n as evidence_lost,
    outcomes.thin_share,
    coalesce(replays.removed_n, 0) as replay_removed_n,
    case when replays.margin is not null then replays.lift end as replay_lift,
    replays.lift - replays.margin as replay_lift_lower,
    replays.lift + replays.margin as replay_lift_upper,
    case
        when replays.margin is null then 'untested'
        when replays.lift > replays.margin then 'improves'
        when replays.lift < -replays.margin then 'harms'
        else 'no_clear_effect'
    end as verdict,
    rules.status,
    cast(rules.min_n as integer) as min_n,
    rules.below_rate,
    rules.measure
from outcomes
inner join {{ ref('attrition', 'audit_rules') }} as rules on outcomes.rule = rules.rule
left join replays on outcomes.rule = replays.rule
where outcomes.replayed_on is null
order by outcomes.rule
