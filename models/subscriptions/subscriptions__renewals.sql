{{ config(enabled=attrition.is_on('cohorts')) }}

with subscriptions as (
    select
        segment,
        customer_id,
        renews_on,
        plan,
        billing_interval,
        leaves_on,
        has_failed_payment,
        probability,
        cast(mrr as decimal(28, 8)) as mrr,
        cast(amount as decimal(28, 8)) as amount,
        cast(mrr * (1 - probability) as decimal(28, 8)) as mrr_at_risk,
        row_number() over (
            partition by segment, customer_id, renews_on
            order by mrr desc, plan asc, billing_interval asc, probability asc
        ) = 1 as is_largest
    from {{ ref('attrition', 'subscription_fit') }}
    where kind = 'renewal'
),

renewals as (
    select
        segment,
        customer_id,
        renews_on,
        min(case when is_largest then plan end) as plan,
        min(case when is_largest then billing_interval end) as billing_interval,
        cast(sum(mrr) as double) as mrr,
        cast(sum(amount) as double) as amount,
        min(case when is_largest then probability end) as renewal_probability,
        cast(sum(mrr_at_risk) as double) as mrr_at_risk,
        count(leaves_on) > 0 as has_given_notice,
        min(leaves_on) as ends_on,
        bool_or(has_failed_payment) as has_failed_payment
    from subscriptions
    group by segment, customer_id, renews_on
)

select
    renewals.*,
    -- A payment that is due today has the rest of the day to come.
    renewals.renews_on < clock.as_of
    or (renewals.renews_on = clock.as_of and renewals.has_failed_payment) as is_overdue
from renewals
cross join {{ ref('attrition', 'customer_clock') }} as clock
order by renewals.renews_on, renewals.segment, renewals.customer_id
