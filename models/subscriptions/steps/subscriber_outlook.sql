{{ config(enabled=attrition.is_on('cohorts')) }}

with fit as (
    select * from {{ ref('attrition', 'subscription_fit') }}
    where kind = 'customer'
),

renewals as (
    select
        segment,
        customer_id,
        min(renews_on) as renews_on,
        bool_or(has_given_notice) as has_given_notice,
        bool_and(is_overdue) as is_overdue
    from {{ ref('attrition', 'subscriptions__renewals') }}
    group by segment, customer_id
)

select
    fit.segment,
    fit.customer_id,
    segments.is_subscription,
    case
        when spells.ends_on is not null then 'lapsed'
        when renewals.is_overdue then 'overdue'
        else 'active'
    end as state,
    cast(spells.mrr as double) as mrr,
    cast(spells.last_mrr as double) as last_mrr,
    spells.last_plan as plan,
    spells.last_billing_interval as billing_interval,
    renewals.renews_on,
    coalesce(renewals.has_given_notice, false) as has_given_notice,
    spells.ends_on as left_on,
    spells.churn_kind,
    fit.probability as churn_probability,
    fit.expected_revenue_13w,
    fit.expected_revenue_52w,
    fit.reason_1
    || case when spells.churn_kind = 'failed_payment' then ', after a failed payment' else '' end
        as reason,
    fit.reason_2,
    fit.reason_3
from fit
inner join {{ ref('attrition', 'subscription_segments') }} as segments
    on fit.segment = segments.segment
inner join {{ ref('attrition', 'subscriber_spells') }} as spells
    on fit.segment = spells.segment and fit.customer_id = spells.customer_id and spells.is_latest
left join renewals on fit.segment = renewals.segment and fit.customer_id = renewals.customer_id
