{{ config(enabled=attrition.is_on('churn')) }}

with subscribers as (
    select
        segment,
        count(distinct customer_id) as subscribers,
        count(distinct case when source = 'subscriptions' then customer_id end) as listed,
        bool_or(source = 'invoices') as has_invoices
    from {{ ref('attrition', 'subscription_cycles') }}
    group by segment
),

customers as (
    select
        segment,
        count(*) as customers
    from {{ ref('attrition', 'stg_customers') }}
    group by segment
),

paying as (
    select distinct segment from {{ ref('attrition', 'customer_presence') }}
    where paying_bits != 0
),

with_price_history as (
    select segment from {{ ref('attrition', 'billed_cycles') }}
    union distinct
    select segment from {{ ref('attrition', 'listed_subscriptions') }}
    group by segment
    -- A file that keeps a row for each price has many that meet end to start. Any file has a few.
    having count(case when is_changed then 1 end) > count(*) / 50
)

select
    subscribers.segment,
    case
        when 2 * subscribers.listed > subscribers.subscribers then 'subscriptions'
        when subscribers.has_invoices then 'invoices'
        else 'payments'
    end as source,
    -- A shop with a club, or an app whose users are mostly free, has MRR without living on it.
    2 * subscribers.subscribers >= customers.customers as is_subscription,
    paying.segment is null as is_revenue_scheduled,
    with_price_history.segment is not null as has_price_history
from subscribers
inner join customers on subscribers.segment = customers.segment
left join paying on subscribers.segment = paying.segment
left join with_price_history on subscribers.segment = with_price_history.segment
