{{ config(enabled=attrition.is_on('churn')) }}

{# Two years hold each season twice, and the search takes the square of a window's length. #}
{% set longest_window = 104 %}

with customers as (
    select * from {{ ref('attrition', 'churn_customers') }}
    where segment_has_activity and is_latest
),

-- The weeks of joining and of leaving are partial, and would read as changes.
ends as (
    select
        segment,
        customer_key,
        is_inferred,
        standing != 'at_risk' as is_lost,
        lapsed_after_weeks,
        first_seen_week + 1 as first_whole_week,
        case
            when is_inferred then coalesce(last_active_week, first_seen_week)
            else coalesce(churn_week, 0) - 1
        end as last_present_week
    from customers
),

-- A silence is watched up to the as-of date, or until the customer lapses. One who never came back
-- after joining has no habit to fall from.
watched as (
    select
        *,
        case
            when not is_lost then -1
            when is_inferred and last_present_week >= first_whole_week
                then least(last_present_week + lapsed_after_weeks, -1)
            else last_present_week
        end as last_week
    from ends
)

select
    segment,
    customer_key,
    is_inferred,
    is_lost,
    greatest(first_whole_week, last_week - {{ longest_window }} + 1) as first_week,
    last_week,
    greatest(first_whole_week, last_present_week - {{ longest_window }} + 1) as first_route_week,
    last_present_week,
    -- Where too few have been lost to learn routes from, everyone's last weeks stand in.
    is_lost or count(
        case
            when
                is_lost
                and last_present_week - first_whole_week + 1 >= {{ attrition.churn_route_weeks() }}
                then 1
        end
    ) over (partition by segment) < {{ attrition.churn_fewest_for_routes() }} as is_learnt_from
from watched
