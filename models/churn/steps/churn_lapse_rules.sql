{{ config(enabled=attrition.is_on('churn')) }}

{% set horizon = attrition.churn_horizon() %}
{% set longest_silence = attrition.churn_longest_silence() %}
{% set fewest_silences = 30 %}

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

-- The out-of-time check needs the rules as they stood a horizon ago.
origins as (
    select 0 as known_at_week
    union all
    select -{{ horizon }} as known_at_week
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
        >= origins.known_at_week - settings.churn_history_weeks - {{ longest_silence }}
    group by 1, 2, 3, 4, 5
),

-- Only silences whose next 13 weeks have been seen in full are counted.
return_rates as (
    select
        counted.segment,
        counted.known_at_week,
        counted.peer_group,
        lengths.silent_weeks,
        cast(sum(
            case
                when counted.return_week < counted.first_week + lengths.silent_weeks + {{ horizon }}
                    then counted.silences
                else 0
            end
        ) as double) / sum(counted.silences) as return_rate
    from counted
    inner join lengths
        on
            counted.first_week + lengths.silent_weeks
            <= least(coalesce(counted.return_week, 0), counted.known_at_week - {{ horizon }})
    group by 1, 2, 3, 4
    having sum(counted.silences) >= {{ fewest_silences }}
),

-- Looking at every longer silence too keeps yearly buyers from lapsing between purchases.
compared as (
    select
        *,
        max(return_rate) over (
            partition by segment, known_at_week, peer_group order by silent_weeks desc
        ) as best_later_rate,
        max(return_rate) over (partition by segment, known_at_week, peer_group) as best_rate
    from return_rates
),

-- Where everyone buys rarely, a low rate says nothing until it has also halved.
low_rates as (
    select
        *,
        row_number() over (
            partition by segment, known_at_week, peer_group order by silent_weeks
        ) as position
    from compared
    where
        silent_weeks >= {{ horizon }}
        and best_later_rate < 0.1
        and best_later_rate <= best_rate / 2
)

select
    segment,
    known_at_week,
    peer_group,
    silent_weeks as lapsed_after_weeks,
    return_rate
from low_rates
where position = 1
