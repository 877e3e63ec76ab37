{{ config(enabled=attrition.is_on('churn')) }}

with fit as (
    {% for step in ['churn_effects', 'churn_fit'] %}
        select
            segment,
            reason,
            needed
        from {{ ref('attrition', step) }}
        where kind = 'note'
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

samples as (
    select
        segment,
        count(*) as customers,
        count(case when is_sampled then 1 end) as sampled
    from {{ ref('attrition', 'churn_sample') }}
    group by segment
),

customers as (
    select * from {{ ref('attrition', 'churn_customers') }}
),

calibration as (
    select * from {{ ref('attrition', 'churn__calibration') }}
),

segments as (
    select
        segment,
        count(case when is_inferred and segment_has_activity then 1 end) as inferred,
        count(case when standing = 'lapsed' then 1 end) as lapsed,
        count(case when standing = 'at_risk' and not is_subscription then 1 end)
            as current_customers,
        count(case when not (segment_has_activity or is_subscription) then 1 end)
            as without_activity,
        count(case when is_inferred then 1 end) as undated,
        count(case when churn_week < entry_week then 1 end) as left_unseen
    from customers
    group by segment
),

outlooks as (
    select
        segment,
        count(usual_yearly_revenue) as valued,
        count(churn_probability) as scored
    from {{ ref('attrition', 'customers__outlook') }}
    group by segment
),

backtests as (
    select
        segment,
        max(basis) as basis,
        sum(customers) as customers,
        sum(lost) as lost,
        sum(cast(predicted * customers as decimal(18, 6))) as expected
    from calibration
    group by segment
)

select
    'churn' as part,
    segment,
    reason,
    needed
from fit
union all
select
    'churn' as part,
    segment,
    'The risk models and hazard ratios learn from a random ' || sampled || ' of ' || customers
    || ' customers. Everyone at risk is still scored.' as reason,
    'a larger attrition_churn_sample_weeks, to learn from more' as needed
from samples
where sampled < customers
union all
select
    'churn' as part,
    segment,
    'There is nothing to learn churn from.' as reason,
    'activity, or churned_at' as needed
from segments
where inferred = 0 and undated > 0
union all
select
    'churn' as part,
    segment,
    'Churn is inferred: a score is the chance of no activity in the next 13 weeks, and '
    || 'hazard ratios describe the time to the next activity. Lapsed customers, listed apart '
    || 'and not scored: ' || lapsed || '.' as reason,
    'churned_at, to model churn itself' as needed
from segments
where inferred > 0
union all
select
    'churn' as part,
    segment,
    'There is no activity, so there are no change points or behavioural covariates.' as reason,
    'activity' as needed
from segments
where without_activity > 0
union all
select
    'churn' as part,
    segment,
    'There is no revenue, so expected_value is empty and priority is the probability.' as reason,
    'activity with revenue, or monthly_revenue in attrition_customers' as needed
from outlooks
where valued = 0
union all
select
    'churn' as part,
    segments.segment,
    'No scores: there is too little history to learn who comes back.' as reason,
    '14 weeks of activity, and 10 customers who came back' as needed
from segments
inner join outlooks on segments.segment = outlooks.segment
where segments.inferred > 0 and outlooks.scored = 0
union all
select
    'churn' as part,
    segments.segment,
    'No scores: too few customers have left to learn from.' as reason,
    '10 churned customers and 10 who stayed, in all segments together' as needed
from segments
inner join outlooks on segments.segment = outlooks.segment
where
    segments.undated = 0 and segments.current_customers > 0 and outlooks.scored = 0
    and segments.segment not in (
        select fit.segment from fit
        where fit.reason like 'No scores%'
    )
union all
select distinct
    'churn' as part,
    segment,
    'Too few customers have left for a model of its own, so it is scored by one that the '
    || 'segments share.' as reason,
    '50 churned customers' as needed
from {{ ref('attrition', 'churn_fit') }}
where kind = 'score' and is_shared
union all
select
    'churn' as part,
    segment,
    'Customers who churned before their behaviour could be seen are left out of the fit: '
    || left_unseen || '.' as reason,
    'activity that reaches further back' as needed
from segments
where left_unseen > 0
union all
-- A miss is worth a note when it is beyond chance and more than a tenth of the rarer outcome.
select
    'churn' as part,
    segment,
    'Scored 13 weeks ago, ' || cast(round(expected) as bigint) || ' of ' || customers
    || ' customers were expected to be lost, and ' || lost
    || ' were. ' || case
        when basis = 'inferred'
            then 'That check has no forecast to tell it the season, which the current scores have'
        else 'The level of the scores may be off'
    end || '; see churn__calibration.' as reason,
    'a churn rate that is steady over time' as needed
from backtests
where
    abs(lost - expected) > 3 * sqrt(cast(expected as double) * (customers - expected) / customers)
    and abs(lost - expected) > 0.1 * least(expected, customers - expected)
