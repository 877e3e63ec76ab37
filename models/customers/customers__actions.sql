{{ config(enabled=attrition.is_on('churn')) }}

{# A customer is slipping at this fall in spend or activity, or a smaller one under an alarm. #}
{% set slipping_fall = 0.5 %}
{% set alarming_fall = 0.25 %}
{# With churn dates, also at this many times the average chance of leaving. #}
{% set high_risk = 1.5 %}
{# Few come back more than a year after they were due, so they are not worth a try. #}
{% set longest_wait_days = 365 %}
{% set quarter_days = 7 * attrition.churn_horizon() %}
{% set earlier_week = attrition.churn_earlier_week() %}
{% set earlier_days = -7 * earlier_week %}
{% set longest_month_days = 31 %}
{# Words in a churn reason which say that there is nobody to win back, or nobody wanted back. A
   laptop can die too, and a card be replaced after fraud. #}
{% set final_reasons = [
    'deceased', '^(death|died)', '(customer|client|member|subscriber|owner|[a-z]*holder).(death|died)',
    'passed.away', 'bankrupt(cy)?', 'insolven(t|cy)', 'liquidation', 'out.of.business',
    'ceased.trading', '(business|company).closed', 'closed.down',
    '^fraud(ulent)?', '(suspected|confirmed).fraud',
] %}

with outlook as (
    select * from {{ ref('attrition', 'customers__outlook') }}
),

spells as (
    select * from {{ ref('attrition', 'churn_spells') }}
),

words as (
    select * from {{ ref('attrition', 'customer_words') }}
),

scores as (
    select
        *,
        case when kind = 'score' then 0 else {{ earlier_week }} end as origin
    from {{ ref('attrition', 'churn_fit') }}
    where kind in ('score', 'earlier_score')
),

-- The lists are drawn up for today, and again as they would have been four weeks ago.
states as (
    select
        states.*,
        scores.probability,
        scores.reason_1,
        scores.reason_2,
        case
            when max(states.usual_yearly_revenue) over (partition by states.origin) > 0
                then coalesce(states.usual_yearly_revenue, 0)
            else coalesce(states.yearly_active_days, 1)
        end as worth,
        -- The same spend in fewer orders is no fall. Fewer visits between the orders are one.
        case
            when states.order_days = states.active_days
                then coalesce(states.fall_in_spend, states.fall_in_activity, 0)
            else greatest(coalesce(states.fall_in_spend, 0), coalesce(states.fall_in_activity, 0))
        end as fall,
        alarms.customer_key is not null as is_alarmed,
        case
            when states.has_churned then 7 * (states.origin - spells.churn_week - 1)
            else states.silent_days - states.overdue_after_days
        end as days_past_due
    from {{ ref('attrition', 'customer_states') }} as states
    inner join spells on states.customer_key = spells.customer_key
    left join scores on states.customer_key = scores.customer_key and states.origin = scores.origin
    left join {{ ref('attrition', 'churn_alarms') }} as alarms
        on
            states.customer_key = alarms.customer_key
            and states.origin - 1 between alarms.raised_week and alarms.last_week
    where states.origin in (0, {{ earlier_week }})
),

typical as (
    select
        origin,
        percentile_cont(0.5) within group (order by worth) as worth,
        cast(sum(cast(probability as decimal(18, 15))) as double) / nullif(count(probability), 0)
            as probability
    from states
    where worth > 0 and coalesce(days_past_due, 0) <= {{ longest_wait_days }}
    group by origin
),

judged as (
    select
        states.*,
        states.fall >= case
            when states.is_alarmed then {{ alarming_fall }} else {{ slipping_fall }}
        end as is_slipping,
        coalesce(states.probability >= {{ high_risk }} * typical.probability, false) as is_high_risk
    from states
    inner join typical on states.origin = typical.origin
    where states.worth >= typical.worth
),

listed as (
    select
        *,
        case when state = 'active' then 'keep' else 'win_back' end as list
    from judged
    where
        case
            when state = 'active' then is_slipping or is_high_risk
            else coalesce(days_past_due, 0) <= {{ longest_wait_days }}
        end
),

buyers as (
    select
        listed.list,
        spells.segment,
        spells.customer_id,
        listed.worth,
        -- Fewer visits cost nothing yet, so a known fall in spend comes first.
        case
            when listed.list = 'keep' and listed.is_slipping
                then greatest(coalesce(listed.fall_in_spend, listed.fall_in_activity), 0)
            else 0
        end as fall,
        coalesce(listed.days_past_due, 0) as days_past_due,
        concat_ws(
            '. ',
            case
                when listed.list = 'keep' and listed.is_slipping then words.fall
                when listed.list = 'keep' then listed.reason_1
            end,
            case when listed.list = 'keep' and not listed.is_slipping then listed.reason_2 end,
            case
                when listed.list = 'win_back' or listed.silent_days is not null then words.rhythm
                when listed.reason_1 is null then words.rhythm
            end,
            case when listed.list = 'win_back' or not listed.is_slipping then words.worth end
        ) as reason,
        case when not spells.is_undated then earlier.customer_key is null end as is_new
    from listed
    inner join spells on listed.customer_key = spells.customer_key
    inner join words on listed.customer_key = words.customer_key
    left join listed as earlier
        on
            listed.customer_key = earlier.customer_key
            and listed.list = earlier.list
            and earlier.origin < 0
    where listed.origin = 0
),

{% if attrition.is_on('cohorts') %}
    notices as (
        select
            segment,
            customer_id,
            max(spell_starts_on) as started_on,
            min(case when ends_on is null then notice_on end) as notice_on
        from {{ ref('attrition', 'subscription_cycles') }}
        group by segment, customer_id
    ),

    subscriptions as (
        select
            subscribers.*,
            outlook.usual_yearly_revenue as worth,
            case
                when subscribers.state = 'lapsed' then subscribers.last_mrr else subscribers.mrr
            end as monthly,
            {{ attrition.days_between('clock.as_of', 'subscribers.renews_on') }} as days_to_renewal,
            {{ attrition.days_between('subscribers.left_on', 'clock.as_of') }} as days_gone,
            {{ attrition.days_between('notices.notice_on', 'clock.as_of') }} as days_since_notice,
            {{ attrition.days_between('notices.started_on', 'clock.as_of') }} as days_subscribed,
            -- Those billed more often are always coming up for renewal.
            case
                when subscribers.billing_interval like '%-day'
                    then
                        cast(replace(subscribers.billing_interval, '-day', '') as integer)
                        > {{ longest_month_days }}
                else subscribers.billing_interval not in ('monthly', 'weekly')
            end as is_long_term
        from {{ ref('attrition', 'subscriber_outlook') }} as subscribers
        inner join outlook
            on
                subscribers.segment = outlook.segment
                and subscribers.customer_id = outlook.customer_id
        inner join notices
            on
                subscribers.segment = notices.segment
                and subscribers.customer_id = notices.customer_id
        cross join {{ ref('attrition', 'customer_clock') }} as clock
        where subscribers.is_subscription
    ),

    typical_subscription as (
        select
            percentile_cont(0.5) within group (order by monthly) as monthly,
            cast(sum(cast(churn_probability as decimal(18, 15))) as double)
            / nullif(count(churn_probability), 0) as probability
        from subscriptions
        where state != 'lapsed'
    ),

    subscribers as (
        select
            case when own.state = 'active' then 'keep' else 'win_back' end as list,
            own.segment,
            own.customer_id,
            own.worth,
            0 as fall,
            coalesce(own.days_gone, 0) as days_past_due,
            concat_ws(
                '. ', own.reason, own.reason_2,
                case when own.state = 'lapsed' then 'Paid ' else 'Worth ' end
                || {{ attrition.amount_in_words('own.monthly') }} || ' a month'
            ) as reason,
            case
                when own.state = 'lapsed' then own.days_gone
                when own.state = 'overdue' then -own.days_to_renewal
                when own.has_given_notice then coalesce(own.days_since_notice, own.days_subscribed)
                when own.is_long_term
                    then least({{ quarter_days }} - own.days_to_renewal, own.days_subscribed)
                else own.days_subscribed
            end < {{ earlier_days }} as is_new
        from subscriptions as own
        cross join typical_subscription as typical
        cross join {{ ref('attrition', 'settings') }} as settings
        where
            case
                when own.state = 'overdue' or own.has_given_notice then true
                when own.monthly < typical.monthly then false
                when own.state = 'lapsed' then own.days_gone <= {{ longest_wait_days }}
                when own.is_long_term then own.days_to_renewal <= {{ quarter_days }}
                else own.churn_probability >= {{ high_risk }} * typical.probability
            end
    ),
{% endif %}

everyone as (
    select * from buyers
    {% if attrition.is_on('cohorts') %}
        union all
        select * from subscribers
    {% endif %}
),

gone_for_good as (
    select
        segment,
        customer_id
    from spells
    where
        is_latest
        and churn_week is not null
        and regexp_extract(
            lower(churn_reason), '(^|[^a-z])({{ final_reasons | join("|") }})([^a-z]|$)', 0
        ) != ''
),

chances as (
    select
        everyone.*,
        outlook.state,
        outlook.churn_probability,
        outlook.usual_yearly_revenue,
        outlook.last_active_on,
        coalesce(outlook.churn_probability, case when everyone.list = 'keep' then 0 else 1 end)
            as chance_lost
    from everyone
    inner join outlook
        on everyone.segment = outlook.segment and everyone.customer_id = outlook.customer_id
    left join gone_for_good
        on
            everyone.segment = gone_for_good.segment
            and everyone.customer_id = gone_for_good.customer_id
    where gone_for_good.customer_id is null
),

-- If they are lost all of it goes. If they stay as they now are, the part that has fallen does.
staked as (
    select
        *,
        chance_lost + (1 - chance_lost) * fall as share_at_stake
    from chances
)

select
    list,
    cast(row_number() over (
        partition by list
        order by
            share_at_stake * worth desc, worth desc, days_past_due asc, segment asc, customer_id asc
    ) as integer) as rank,
    segment,
    customer_id,
    state,
    share_at_stake * usual_yearly_revenue as revenue_at_stake,
    reason,
    is_new,
    churn_probability,
    usual_yearly_revenue,
    last_active_on
from staked
order by list, rank
