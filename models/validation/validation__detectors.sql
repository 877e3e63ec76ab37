{{ config(enabled=attrition.is_on('teaching'), tags='teaching') }}

with detections as (
    select * from {{ ref('attrition', 'validation_detections') }}
),

truth as (
    select * from {{ ref('attrition', 'validation_customers') }}
),

windows as (
    select * from {{ ref('attrition', 'churn_change_windows') }}
    where last_week - first_week + 1 >= {{ attrition.churn_fewest_weeks() }}
),

-- Weeks count from the start of each series. In calendar weeks, sign-up dates alone would
-- correlate any guess with the truth.
scored as (
    select
        detections.configuration,
        windows.is_lost,
        windows.is_lost and truth.mechanism = 'abrupt_exit'
        and truth.onset_week is not null as is_abrupt,
        detections.onset_week - windows.first_week as found,
        truth.onset_week - windows.first_week as actual,
        windows.last_week + 1 - windows.first_week as weeks
    from detections
    inner join truth on detections.customer_key = truth.customer_key
    inner join windows on detections.customer_key = windows.customer_key
),

detected as (
    select
        configuration,
        avg(case when is_lost then case when found is null then 0 else 1 end end) as churned_share,
        avg(case when not is_lost then case when found is null then 0 else 1 end end)
            as censored_share,
        count(case when is_abrupt then 1 end) as abrupt_exits,
        percentile_cont(0.5) within group (order by case when is_abrupt then weeks - actual end)
            as true_lead_weeks
    from scored
    group by configuration
),

-- The correlation is built from whole-number sums, which do not depend on the order of rows.
timed as (
    select
        configuration,
        count(*) as detected,
        count(case when abs(found - actual) <= 1 then 1 end) as on_time,
        percentile_cont(0.5) within group (order by weeks - found) as lead_weeks,
        cast(count(*) * sum(found * actual) - sum(found) * sum(actual) as double) as covariation,
        cast(count(*) * sum(found * found) - sum(found) * sum(found) as double)
        * (count(*) * sum(actual * actual) - sum(actual) * sum(actual)) as variations
    from scored
    where is_abrupt and found is not null
    group by configuration
)

select
    detected.configuration,
    detected.churned_share,
    detected.censored_share,
    detected.abrupt_exits,
    cast(coalesce(timed.detected, 0) as double) / nullif(detected.abrupt_exits, 0) as abrupt_share,
    cast(coalesce(timed.on_time, 0) as double) / nullif(detected.abrupt_exits, 0) as on_time_share,
    timed.covariation / nullif(sqrt(timed.variations), 0) as onset_correlation,
    timed.lead_weeks,
    detected.true_lead_weeks
from detected
left join timed on detected.configuration = timed.configuration
order by detected.configuration
