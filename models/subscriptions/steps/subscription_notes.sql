{{ config(enabled=attrition.is_on('cohorts'), materialized='view') }}

{# With this many renewals, any real business has lost someone. #}
{% set telling_renewals = 200 %}

with by_interval as (
    select
        segment,
        billing_interval,
        count(distinct customer_id) as customers,
        count(case when due_on <= known_until then 1 end) as renewals_due,
        count(case when ends_on = leaves_on then 1 end) as endings,
        bool_or(is_opening) as has_opening,
        max(cycle_months) >= 12 as is_yearly,
        max(mrr) > 0 as has_prices
    from {{ ref('attrition', 'renewal_cycles') }}
    group by segment, billing_interval
),

by_segment as (
    select
        segment,
        {{ attrition.ordered_list("customers || ' ' || billing_interval", 'billing_interval') }}
            as rhythms,
        min(case when renewals_due = 0 then billing_interval end) as untried,
        sum(endings) = 0 and sum(renewals_due) >= {{ telling_renewals }} as has_no_ends,
        bool_or(has_opening) and bool_or(is_yearly) as has_unseen,
        bool_or(has_prices) as has_prices
    from by_interval
    group by segment
),

takings as (
    select
        periods.segment,
        sum(cast(periods.revenue as decimal(38, 8))) as revenue
    from {{ ref('attrition', 'renewal_periods') }} as periods
    group by periods.segment
),

bills as (
    select
        cycles.segment,
        sum(cycles.billed) as billed
    from {{ ref('attrition', 'subscription_cycles') }} as cycles
    inner join {{ ref('attrition', 'customer_clock') }} as clock
        on cycles.starts_on >= clock.first_activity_on
    group by cycles.segment
),

facts as (
    select
        by_segment.*,
        segments.source,
        segments.has_price_history,
        segments.is_subscription,
        segments.is_revenue_scheduled,
        2 * takings.revenue < bills.billed as lacks_bills,
        settings.billing in ('auto', 'recurring') as is_inferred
    from by_segment
    inner join {{ ref('attrition', 'subscription_segments') }} as segments
        on by_segment.segment = segments.segment
    left join takings on by_segment.segment = takings.segment
    left join bills on by_segment.segment = bills.segment
    cross join {{ ref('attrition', 'settings') }} as settings
),

notes as (
    select
        segment,
        'The payments recur, so they are read as subscriptions. Customers by rhythm: ' || rhythms
        || '. If this is a shop, set `attrition_billing: none`.' as reason,
        cast(null as string) as needed
    from facts
    where source = 'payments' and is_inferred

    union all
    select
        segment,
        'The subscriptions hold only each latest price. MRR is right today, but there is no '
        || 'history of expansion or contraction, so past MRR and net retention are not the real '
        || 'ones.' as reason,
        'The invoices or payments, as attrition_activity.' as needed
    from facts
    where has_prices and not has_price_history

    union all
    select
        segment,
        case
            when has_prices then 'Revenue is the bills that fell due, before any refunds.'
            else 'The subscriptions have no prices, so MRR and revenue are zero.'
        end as reason,
        'The invoices or payments, as attrition_activity.' as needed
    from facts
    where is_revenue_scheduled and (is_subscription or not has_prices)

    union all
    select
        segment,
        'Revenue is that of the activity, which is under half of what the subscriptions were due '
        || 'to be billed.' as reason,
        'The invoices or payments among the activity.' as needed
    from facts
    where lacks_bills and not is_revenue_scheduled

    union all
    select
        segment,
        'No subscription has ever ended. If the export lists only current ones, churn is missing.'
            as reason,
        'An export with every status, cancelled ones too.' as needed
    from facts
    where source = 'subscriptions' and has_no_ends

    union all
    select
        segment,
        'No ' || untried || ' plan has come up for renewal yet. The share who will renew is a '
        || 'guess, and the range of the forecast allows for that.' as reason,
        cast(null as string) as needed
    from facts
    where untried is not null

    union all
    select
        segment,
        'The data begins after the business did. A yearly payer is unseen until their next bill, '
        || 'so in the first year MRR is too low and new MRR too high.' as reason,
        'Bills from the start of the business, or attrition_subscriptions.' as needed
    from facts
    where has_unseen

    union all
    select
        segment,
        'Fewer than half of the customers subscribe. MRR and renewals cover those who do, and '
        || 'cohorts and churn follow activity.' as reason,
        cast(null as string) as needed
    from facts
    where not is_subscription
)

select
    'subscriptions' as part,
    segment,
    reason,
    needed
from notes
