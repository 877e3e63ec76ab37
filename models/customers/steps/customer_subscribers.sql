{{ config(enabled=attrition.is_on('cohorts'), materialized='view') }}

{% set quarter_days = 7 * attrition.churn_horizon() %}

with customers as (
    select
        customers.segment,
        customers.customer_id,
        customers.last_active_on,
        subscribers.state,
        subscribers.mrr,
        subscribers.last_mrr,
        subscribers.billing_interval,
        subscribers.renews_on,
        subscribers.has_given_notice,
        subscribers.left_on,
        subscribers.churn_probability,
        coalesce(subscribers.expected_revenue_13w, 0) as expected_revenue_13w,
        coalesce(subscribers.expected_revenue_52w, 0) as expected_revenue_52w,
        {{ attrition.days_between('subscribers.left_on', 'clock.as_of') }} as days_gone,
        {{ attrition.days_between(
            'coalesce(customers.last_active_on, customers.started_on)', 'clock.as_of'
        ) }} as silent_days
    from {{ ref('attrition', 'stg_customers') }} as customers
    inner join {{ ref('attrition', 'subscription_segments') }} as segments
        on customers.segment = segments.segment and segments.is_subscription
    cross join {{ ref('attrition', 'customer_clock') }} as clock
    left join {{ ref('attrition', 'subscriber_outlook') }} as subscribers
        on
            customers.segment = subscribers.segment
            and customers.customer_id = subscribers.customer_id
)

-- The columns are those of `valued` in customers__outlook, in its order.
select
    segment,
    customer_id,
    -- Someone who never subscribed, such as one on a trial, has only their activity to go by.
    coalesce(state, case when silent_days < {{ quarter_days }} then 'active' else 'lapsed' end)
        as state,
    case when state != 'lapsed' then churn_probability end as churn_probability,
    expected_revenue_13w,
    expected_revenue_52w,
    -- A yearly bill is paid by those left after a year. Shorter ones, on average, after half.
    power(
        least(coalesce(expected_revenue_52w / nullif(12 * mrr, 0), 0), 1),
        case when billing_interval = 'yearly' then 1 else 2 end
    ) as yearly_retention,
    -- As with orders, the year before they left and the last year count equally.
    case
        when left_on is null then 12 * coalesce(mrr, 0)
        else 12 * last_mrr * (1 - least(days_gone, 365) / 730)
    end as usual_yearly_revenue,
    last_active_on,
    cast(null as double) as usual_gap_days,
    cast(null as integer) as overdue_after_days,
    case
        when state is null then 'Has never paid for a subscription'
        when left_on is not null then 'Left on ' || cast(left_on as string)
        when has_given_notice then 'Billed ' || billing_interval || '; has given notice'
        else
            'Billed ' || billing_interval
            || coalesce(
                case when state = 'overdue' then '; was due on ' else '; next due on ' end
                || cast(renews_on as string), ''
            )
    end as rhythm
from customers
