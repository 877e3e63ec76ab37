{{ config(enabled=attrition.is_on('churn')) }}

{% set quarter = attrition.churn_horizon() %}
{# Fewer customers than this give no typical rhythm, and the whole company's is used. #}
{% set fewest_peers = 20 %}
{# The peers' rhythm counts for this many of a customer's own gaps. #}
{% set peer_gaps = 1 %}
{# However regular a customer is, a week late is not overdue, nor is this share of their gap. #}
{% set grace_days = 7 %}
{% set grace_share = 0.15 %}
{# A week excuses a silence only as far as everyone's activity was under this share of the usual. #}
{% set quiet_level = 0.7 %}
{# In multiples of the wait that makes them overdue: nobody lapses before the first, and anyone
   silent for half a year has lapsed at the second. #}
{% set soonest_lapse = 2 %}
{% set latest_lapse = 6 %}
{# Where fewer orders than this are usual in a quarter, half as many is only chance. #}
{% set fewest_to_slip = 2 %}

with origins as (
    {{ attrition.churn_origins() }}
),

clock as (
    select * from {{ ref('attrition', 'customer_clock') }}
),

seasons as (
    select
        segment,
        week,
        sum(cast(least(activity_level / {{ quiet_level }}, 1) as decimal(28, 9))) over so_far
            as open_weeks_so_far,
        sum(cast(activity_level as decimal(28, 9))) over so_far as activity_so_far,
        sum(cast(activity_level * order_size_level as decimal(28, 9))) over so_far as spend_so_far
    from {{ ref('attrition', 'churn_seasons') }}
    window so_far as (partition by segment order by week rows unbounded preceding)
),

customers as (
    select
        spells.customer_key,
        spells.segment,
        spells.is_inferred,
        spells.segment_has_activity,
        origins.origin,
        {% for name in [
            'usual_gap_days', 'median_gap_days', 'has_one_off', 'recent_active_days', 'earlier_active_days',
            'year_ago_active_days', 'earlier_order_days', 'recent_spend', 'earlier_spend',
            'year_ago_spend', 'yearly_active_days'
        ] %}
            habits.{{ name }},
        {% endfor %}
        coalesce(spells.churn_week < origins.origin, false) as has_churned,
        origins.origin - spells.first_seen_week as seen_weeks,
        coalesce(habits.active_days, 0) as active_days,
        coalesce(habits.order_days, 0) as order_days,
        case when habits.active_days > 3 then greatest(habits.irregularity, 0) end
            as known_irregularity,
        greatest(coalesce(habits.irregularity, 0), 0) as irregularity,
        coalesce(habits.silent_days, 7 * (origins.origin - spells.first_seen_week)) as silent_days,
        {% for name in ['yearly_revenue', 'usual_yearly_revenue'] %}
            case
                when clock.has_revenue and spells.segment_has_activity
                    then coalesce(habits.{{ name }}, 0)
                else 12 * abs(cast(spells.monthly_revenue as double))
            end as {{ name }},
        {% endfor %}
        {{ attrition.churn_peer_group('coalesce(habits.active_weeks, 0)') }} as peer_group
    from {{ ref('attrition', 'churn_spells') }} as spells
    inner join origins on spells.start_week < origins.origin
    cross join clock
    left join {{ ref('attrition', 'customer_habits') }} as habits
        on spells.customer_key = habits.customer_key and origins.origin = habits.origin
    where not spells.is_subscription
),

{% for name, grain in {'peers': 'origin, segment', 'everyone': 'origin'}.items() %}
    {{ name }} as (
        select
            {{ grain }},
            count(usual_gap_days) as customers,
            percentile_cont(0.5) within group (order by usual_gap_days) as gap_days,
            percentile_cont(0.5) within group (order by known_irregularity) as irregularity
        from customers
        group by {{ grain }}
    ),
{% endfor %}

with_peers as (
    select
        customers.*,
        greatest(least(customers.seen_weeks - {{ quarter }}, {{ 4 * quarter }}), {{ quarter }})
            as earlier_weeks,
        {% for name, default in {'gap_days': 7 * quarter, 'irregularity': 1}.items() %}
            coalesce(
                case when peers.customers >= {{ fewest_peers }} then peers.{{ name }} end,
                everyone.{{ name }},
                {{ default }}
            ) as peer_{{ name }},
        {% endfor %}
        greatest(customers.active_days - 1, 0) as gaps
    from customers
    inner join peers on customers.origin = peers.origin and customers.segment = peers.segment
    inner join everyone on customers.origin = everyone.origin
),

-- Peers can only lengthen the wait: two orders in one week do not make a weekly buyer.
rhythms as (
    select
        *,
        greatest(
            coalesce(usual_gap_days, 0),
            coalesce(median_gap_days, 0),
            (gaps * coalesce(usual_gap_days, 0) + {{ peer_gaps }} * peer_gap_days)
            / (gaps + {{ peer_gaps }})
        ) as expected_gap_days,
        sqrt(
            (greatest(gaps - 1, 0) * irregularity + {{ peer_gaps }} * peer_irregularity)
            / (greatest(gaps - 1, 0) + {{ peer_gaps }})
        ) as gap_spread
    from with_peers
),

-- The wait is a gap and half a standard deviation. Weeks quiet for everyone count for less.
waits as (
    select
        rhythms.*,
        rhythms.expected_gap_days + greatest(
            rhythms.expected_gap_days * greatest(rhythms.gap_spread / 2, {{ grace_share }}),
            {{ grace_days }}
        ) as overdue_after_days,
        coalesce(
            mod(rhythms.silent_days, 7)
            + 7 * cast(latest.open_weeks_so_far - last_seen.open_weeks_so_far as double),
            rhythms.silent_days
        ) as seasonal_silent_days,
        {% for name in ['activity', 'spend'] %}
            least(
                cast(latest.{{ name }}_so_far - quarter_ago.{{ name }}_so_far as double),
                {{ quarter }}
            ) / rhythms.earlier_weeks as {{ name }}_share,
        {% endfor %}
        cast(floor(rhythms.silent_days / 7) as integer) as silent_weeks
    from rhythms
    left join seasons as latest
        on rhythms.segment = latest.segment and rhythms.origin - 1 = latest.week
    left join seasons as last_seen
        on
            rhythms.segment = last_seen.segment
            and rhythms.origin - 1 - cast(floor(rhythms.silent_days / 7) as integer)
            = last_seen.week
    left join seasons as quarter_ago
        on
            rhythms.segment = quarter_ago.segment
            and rhythms.origin - 1 - {{ quarter }} = quarter_ago.week
),

limits as (
    select
        waits.*,
        lapse_rules.lapsed_after_weeks as peer_lapsed_after_weeks,
        case
            when waits.is_inferred and waits.segment_has_activity
                then cast(ceil(least(
                    greatest(
                        coalesce(
                            lapse_rules.lapsed_after_weeks, {{ attrition.churn_longest_silence() }}
                        ),
                        {{ soonest_lapse }} * waits.overdue_after_days / 7
                    ),
                    greatest({{ 2 * quarter }}, {{ latest_lapse }} * waits.overdue_after_days / 7)
                )) as integer)
        end as lapsed_after_weeks,
        -- A quarter at their earlier rate, less if it is quiet for everyone, or was for them.
        {% for name, level in {'active_days': 'activity', 'spend': 'spend'}.items() %}
            least(
                waits.earlier_{{ name }} * waits.{{ level }}_share,
                case
                    when waits.seen_weeks >= {{ 5 * quarter }} then waits.year_ago_{{ name }}
                    else waits.earlier_{{ name }}
                end
            ) as due_{{ name }},
        {% endfor %}
        lapse_rules.return_rate as peer_return_rate
    from waits
    left join {{ ref('attrition', 'churn_lapse_rules') }} as lapse_rules
        on
            waits.segment = lapse_rules.segment
            and waits.origin = lapse_rules.known_at_week
            and waits.peer_group = lapse_rules.peer_group
)

select
    customer_key,
    segment,
    origin,
    has_churned,
    case
        when has_churned or silent_weeks >= lapsed_after_weeks then 'lapsed'
        when segment_has_activity and seasonal_silent_days > overdue_after_days then 'overdue'
        else 'active'
    end as state,
    active_days,
    order_days,
    usual_gap_days,
    has_one_off,
    case when segment_has_activity then silent_days end as silent_days,
    case when segment_has_activity then overdue_after_days end as overdue_after_days,
    peer_group,
    lapsed_after_weeks,
    case when lapsed_after_weeks = peer_lapsed_after_weeks then peer_return_rate end
        as peer_return_rate,
    yearly_active_days,
    yearly_revenue,
    usual_yearly_revenue,
    {% for name in ['spend', 'active_days'] %}
        recent_{{ name }},
        earlier_{{ name }} * {{ quarter }} / earlier_weeks as usual_{{ name }},
    {% endfor %}
    case
        when
            seen_weeks >= {{ 2 * quarter }}
            and earlier_order_days * activity_share >= {{ fewest_to_slip }}
            then 1 - recent_spend / nullif(due_spend, 0)
    end as fall_in_spend,
    case
        when seen_weeks >= {{ 2 * quarter }} and due_active_days >= {{ fewest_to_slip }}
            then 1 - recent_active_days / nullif(due_active_days, 0)
    end as fall_in_activity
from limits
