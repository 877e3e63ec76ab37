{{ config(enabled=attrition.is_on('churn')) }}

with lives as (
    select * from {{ ref('attrition', 'churn_lives') }}
),

activity as (
    select * from {{ ref('attrition', 'churn_activity') }}
),

clock as (
    select * from {{ ref('attrition', 'customer_clock') }}
),

segments as (
    select
        segment,
        min(occurred_on) as first_activity_on
    from activity
    group by segment
),

{% set first_row_day = attrition.churn_row_day('lives.started_on') %}
{% set first_data_day = attrition.churn_row_day('segments.first_activity_on') %}
-- With only a tenure, weeks count back from the end of each life, and are no calendar.
in_weeks as (
    select
        lives.*,
        case
            when lives.tenure_days is not null
                then -greatest(cast(round(lives.tenure_days / 7) as integer), 1)
            when lives.has_sign_up or lives.is_subscription
                then {{ attrition.churn_week('lives.started_on', 'clock.as_of') }}
            else {{ attrition.churn_week(first_row_day, 'clock.as_of') }}
        end as start_week,
        case
            when lives.has_churned
                then coalesce({{ attrition.churn_week('lives.churned_on', 'clock.as_of') }}, -1)
        end as churn_week,
        {{ attrition.churn_week('lives.entered_on', 'clock.as_of') }} as first_bill_week,
        {{ attrition.churn_week(first_data_day, 'clock.as_of') }} as first_data_week
    from lives
    cross join clock
    left join segments on lives.segment = segments.segment
)

select
    cast(row_number() over (order by segment, customer_id, started_on) as integer) as customer_key,
    segment,
    customer_id,
    has_sign_up,
    last_active_on,
    is_inferred,
    is_subscription,
    tenure_days is not null as is_undated,
    is_latest,
    -- Activity belongs to the life that was the latest on its day.
    case when row_number() over in_order > 1 then started_on end as owns_from,
    lead(started_on) over in_order as owns_until,
    churn_reason,
    monthly_revenue,
    first_data_week is not null as segment_has_activity,
    start_week,
    churn_week,
    greatest(start_week, coalesce(first_data_week, start_week)) as first_seen_week,
    greatest(first_bill_week, case
        -- Older than the data: wait until their recent behaviour is known rather than read it as
        -- silence.
        when start_week < first_data_week then least(first_data_week + 4, 0)
        -- The activity that starts a spell is not a return.
        when is_inferred then start_week + 1
        else start_week
    end) as entry_week
from in_weeks
window in_order as (partition by segment, customer_id order by started_on)
