{{ config(enabled=attrition.is_on('cohorts'), materialized='view') }}

with segments as (
    select * from {{ ref('attrition', 'subscription_segments') }}
),

by_interval as (
    select
        segment,
        billing_interval,
        count(distinct customer_id) as customers,
        count(case when due_on <= known_until then 1 end) as renewals_due,
        count(case when ends_on = leaves_on then 1 end) as endings,
        bool_or(is_opening) as has_opening,
        max(cycle_months) as cycle_months,
        max(mrr) as largest_mrr
    from {{ ref('attrition', 'renewal_cycles') }}
    group by segment, billing_interval
),

facts as (
    select
        by_interval.segment,
        segments.source,
        segments.has_price_history,
        segments.is_subscription,
        segments.is_revenue_scheduled,
        {{ attrition.ordered_list(
            "customers || ' ' || billing_interval", "lpad(cast(cycle_months as string), 5, '0') || billing_interval"
        ) }} as rhythms,
        min(case when by_interval.renewals_due = 0 then by_interval.billing_interval end) as untried,
        sum(by_interval.endings) as endings,
        sum(by_interval.renewals_due) as renewals_due,
        bool_or(by_interval.has_opening) and max(by_interval.cycle_months) >= 12 as has_unseen,
        max(by_interval.largest_mrr) as largest_mrr
    from by_interval
    inner join segments on by_interval.segment = segments.segment
    group by 1, 2, 3, 4, 5
),

{% set notes = [
    (
        "source = 'payments' and settings.billing in ('auto', 'recurring')",
        "'The payments recur, so they are read as subscriptions. Customers by rhythm: ' || rhythms "
        ~ "|| '. If this is a shop, set `attrition_billing: none`.'",
        "cast(null as string)",
    ),
    (
        "not has_price_history and largest_mrr > 0",
        "'The subscriptions hold only each latest price. MRR is right today, but past months show no "
        ~ "upgrades or downgrades, so past MRR and net retention are not the real ones.'",
        "'The invoices or payments, as attrition_activity.'",
    ),
    (
        "is_revenue_scheduled and largest_mrr > 0",
        "'Revenue is what the subscriptions were due to be billed, before any refunds.'",
        "'The invoices or payments, as attrition_activity.'",
    ),
    (
        "largest_mrr = 0",
        "'The subscriptions have no prices, so MRR is zero.'",
        "'Map amount under attrition_subscriptions.columns.'",
    ),
    (
        "source = 'subscriptions' and endings = 0 and renewals_due >= 200",
        "'No subscription has ever ended. If the export lists only current ones, churn is missing.'",
        "'An export with every status, cancelled ones too.'",
    ),
    (
        "untried is not null",
        "'No ' || untried || ' plan has come up for renewal yet. The share who renew is a guess "
        ~ "from the other plans, and the range of the forecast allows for that.'",
        "'Time for the first renewals.'",
    ),
    (
        "has_unseen",
        "'The data begins after the business did. A yearly payer is unseen until their next bill, so "
        ~ "in the first year MRR is too low and new MRR too high.'",
        "'Bills from the start of the business, or attrition_subscriptions.'",
    ),
    (
        "not is_subscription",
        "'Fewer than half of the customers subscribe. MRR and renewals cover those who do, and "
        ~ "cohorts and churn follow activity.'",
        "cast(null as string)",
    ),
] %}
notes as (
    {% for condition, reason, needed in notes %}
        select
            facts.segment,
            {{ reason }} as reason,
            {{ needed }} as needed
        from facts
        cross join {{ ref('attrition', 'settings') }} as settings
        where {{ condition }}
        {{ 'union all' if not loop.last }}
    {% endfor %}
)

select
    'subscriptions' as part,
    segment,
    reason,
    needed
from notes
