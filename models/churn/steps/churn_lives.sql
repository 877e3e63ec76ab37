{{ config(enabled=attrition.is_on('churn'), materialized='view') }}

with clock as (
    select * from {{ ref('attrition', 'customer_clock') }}
),

customers as (
    select
        customers.*,
        coalesce(segments.is_subscription, false) as is_subscription,
        segments.source = 'subscriptions' as is_listed
    from {{ ref('attrition', 'stg_customers') }} as customers
    left join {{ ref('attrition', 'subscription_segments') }} as segments
        on customers.segment = segments.segment
)

select
    customers.segment,
    customers.customer_id,
    false as is_subscription,
    not clock.has_churned_at as is_inferred,
    true as is_latest,
    customers.has_sign_up or customers.tenure is not null as has_sign_up,
    customers.started_on,
    cast(null as date) as entered_on,
    customers.last_active_on,
    customers.churned_on,
    cast(round(cast(customers.tenure as double) * case settings.tenure_unit
        when 'day' then 1 when 'week' then 7 when 'month' then 30.4375 else 365.25
    end) as integer) as tenure_days,
    coalesce(customers.has_churned, customers.churned_on is not null) as has_churned,
    customers.churn_reason,
    customers.monthly_revenue
from customers
cross join clock
cross join {{ ref('attrition', 'settings') }} as settings
where not customers.is_subscription
union all
-- A subscriber who comes back starts another life.
select
    customers.segment,
    customers.customer_id,
    true as is_subscription,
    false as is_inferred,
    spells.is_latest,
    customers.has_sign_up or spells.is_return as has_sign_up,
    -- One who signed up before the bills begin is watched from their first bill, at their true age.
    case
        when
            customers.started_on < clock.first_activity_on
            and not customers.is_listed and not spells.is_return then customers.started_on
        else spells.starts_on
    end as started_on,
    spells.starts_on as entered_on,
    customers.last_active_on,
    spells.ends_on as churned_on,
    null as tenure_days,
    spells.ends_on is not null as has_churned,
    spells.churn_reason,
    spells.mrr as monthly_revenue
from customers
cross join clock
inner join {{ ref('attrition', 'subscriber_spells') }} as spells
    on customers.segment = spells.segment and customers.customer_id = spells.customer_id
where customers.is_subscription
