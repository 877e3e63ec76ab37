{{ config(enabled=attrition.is_on('demo')) }}

with truth as (
    select * from {{ ref('attrition', 'validation_customers') }}
),

warnings as (
    select * from {{ ref('attrition', 'churn_warnings') }}
),

customers as (
    select
        truth.*,
        truth.churn_week - truth.onset_week as true_weeks,
        case when warnings.is_lost then warnings.hindsight_weeks end as hindsight_weeks,
        case when warnings.is_lost then warnings.replay_weeks end as replay_weeks
    from truth
    inner join warnings on truth.customer_key = warnings.customer_key
)

select
    mechanism,
    count(*) as customers,
    count(churn_week) as churned,
    count(onset_week) as with_onset,
    cast(count(churn_week) as double) / count(*) as churned_share,
    cast(count(true_weeks) as double) / nullif(count(churn_week), 0) as churned_after_onset_share,
    percentile_cont(0.5) within group (order by true_weeks) as median_true_weeks,
    cast(count(hindsight_weeks) as double) / nullif(count(churn_week), 0) as hindsight_lost_share,
    percentile_cont(0.5) within group (order by hindsight_weeks) as median_hindsight_weeks,
    cast(count(replay_weeks) as double) / nullif(count(churn_week), 0) as warned_share,
    percentile_cont(0.5) within group (order by replay_weeks) as median_warning_weeks
from customers
group by mechanism
order by mechanism
