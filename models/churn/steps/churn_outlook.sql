{{ config(enabled=attrition.is_on('churn')) }}

{# A median of fewer cases is chance. #}
{% set fewest = 5 %}

with customers as (
    select * from {{ ref('attrition', 'churn_warnings') }}
    where not is_lost
),

horizons as (
    select * from {{ ref('attrition', 'churn__warning_horizons') }}
),

clock as (
    select * from {{ ref('attrition', 'customer_clock') }}
)

select
    customers.customer_key,
    nullif(customers.route, 'Unclassified') as likely_route,
    case
        when horizons.lost_examined < {{ fewest }} then null
        -- Alarms that are no commoner before a loss than among those who stay are no warning. With
        -- no churn dates it means orders too rare for a silence to raise one: nothing is measured.
        when horizons.warned_share <= coalesce(overall.false_alarm_rate, 0)
            then case when customers.basis = 'observed' then 0 end
        when horizons.warned >= {{ fewest }} then horizons.median_warning_weeks
    end as route_warning_weeks,
    horizons.warned_share as route_warned_share,
    case when customers.status != 'no_activity' then customers.alarm_raised_week is not null end
        as is_deteriorating,
    {{ attrition.churn_week_start('customers.alarm_onset_week', 'clock.as_of') }} as deteriorated_on
from customers
cross join clock
left join horizons on customers.segment = horizons.segment and customers.route = horizons.route
left join horizons as overall
    on customers.segment = overall.segment and overall.route = 'All routes'
