{{ config(enabled=attrition.is_on('churn')) }}

{% set horizon = attrition.churn_horizon() %}
{% set longest_silence = attrition.churn_longest_silence() %}
{# A return rate from fewer silences is too rough to use. #}
{% set fewest_silences = 30 %}
{# A segment's peer group with fewer silences in all follows the whole company's rule. #}
{% set fewest_for_own_rule = 100 %}
{# A return is unlikely under this rate, and under this share of the group's best. On shops, players
   and contributors alike, most of those who reach both then stay away for a year. #}
{% set unlikely_rate = 0.25 %}
{% set unlikely_share = 1 / 3 %}

with spells as (
    select * from {{ ref('attrition', 'churn_spells') }}
    where is_inferred and segment_has_activity
),

active_weeks as (
    select * from {{ ref('attrition', 'churn_activity_weeks') }}
    where active_days > 0
),

lengths as (
    select {{ attrition.integer_range(0, longest_silence) }} as silent_weeks
),

settings as (
    select * from {{ ref('attrition', 'settings') }}
),

origins as (
    select origin as known_at_week from ({{ attrition.churn_origins() }}) as weeks
),

-- A silence follows each active week, and each sign-up.
silence_starts as (
    select
        customer_key,
        week + 1 as first_week,
        1 as follows_activity
    from active_weeks
    union all
    select
        customer_key,
        first_seen_week as first_week,
        0 as follows_activity
    from spells
    where has_sign_up
),

silences as (
    select
        spells.segment,
        silence_starts.first_week,
        lead(silence_starts.first_week - 1) over in_order as return_week,
        sum(silence_starts.follows_activity) over in_order as active_weeks
    from silence_starts
    inner join spells on silence_starts.customer_key = spells.customer_key
    window in_order as (partition by silence_starts.customer_key order by silence_starts.first_week)
),

counted as (
    select
        silences.segment,
        origins.known_at_week,
        {{ attrition.churn_peer_group('silences.active_weeks') }} as peer_group,
        silences.first_week,
        silences.return_week,
        count(*) as silences
    from silences
    cross join settings
    cross join origins
    where
        silences.first_week
        between origins.known_at_week - settings.churn_history_weeks - {{ longest_silence }}
        and origins.known_at_week
    group by 1, 2, 3, 4, 5
),

-- A pool is a segment, or with no name, the whole company.
pools as (
    select
        segment,
        known_at_week,
        peer_group,
        case when sum(silences) >= {{ fewest_for_own_rule }} then segment end as pool
    from counted
    group by 1, 2, 3
),

pooled as (
    select
        segment as pool,
        known_at_week,
        peer_group,
        first_week,
        return_week,
        silences
    from counted
    union all
    select
        cast(null as string) as pool,
        known_at_week,
        peer_group,
        first_week,
        return_week,
        sum(silences) as silences
    from counted
    where
        exists (
            select 1 from pools
            where pools.pool is null
        )
    group by 2, 3, 4, 5
),

-- Only silences whose next 13 weeks have been seen in full are counted.
return_rates as (
    select
        pooled.pool,
        pooled.known_at_week,
        pooled.peer_group,
        lengths.silent_weeks,
        cast(sum(
            case
                when pooled.return_week < pooled.first_week + lengths.silent_weeks + {{ horizon }}
                    then pooled.silences
                else 0
            end
        ) as double) / sum(pooled.silences) as return_rate
    from pooled
    inner join lengths
        on
            pooled.first_week + lengths.silent_weeks
            <= least(coalesce(pooled.return_week, 0), pooled.known_at_week - {{ horizon }})
    group by 1, 2, 3, 4
    having sum(pooled.silences) >= {{ fewest_silences }}
),

-- Looking at every longer silence too keeps yearly buyers from lapsing between purchases.
compared as (
    select
        *,
        max(return_rate) over (
            partition by pool, known_at_week, peer_group order by silent_weeks desc
        ) as best_later_rate,
        max(return_rate) over (partition by pool, known_at_week, peer_group) as best_rate
    from return_rates
),

-- Where everyone buys rarely, a low rate says nothing until it has also fallen far.
low_rates as (
    select
        *,
        row_number() over (
            partition by pool, known_at_week, peer_group order by silent_weeks
        ) as position
    from compared
    where
        silent_weeks >= {{ horizon }}
        and best_later_rate < {{ unlikely_rate }}
        and best_later_rate <= best_rate * {{ unlikely_share }}
)

select
    pools.segment,
    pools.known_at_week,
    pools.peer_group,
    low_rates.silent_weeks as lapsed_after_weeks,
    low_rates.return_rate
from pools
inner join low_rates
    on
        pools.pool is not distinct from low_rates.pool
        and pools.known_at_week = low_rates.known_at_week
        and pools.peer_group = low_rates.peer_group
where low_rates.position = 1
