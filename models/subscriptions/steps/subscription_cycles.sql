{{ config(enabled=attrition.is_on('churn')) }}

{% set in_order = 'partition by segment, customer_id order by starts_on' %}

with listed as (
    select distinct
        segment,
        customer_id
    from {{ ref('attrition', 'listed_subscriptions') }}
),

-- The subscriptions file has the last word on each customer that it lists.
cycles as (
    select * from {{ ref('attrition', 'listed_cycles') }}
    union all
    select billed.*
    from {{ ref('attrition', 'billed_cycles') }} as billed
    left join listed on billed.segment = listed.segment and billed.customer_id = listed.customer_id
    where listed.customer_id is null
),

days as (
    select
        segment,
        customer_id,
        starts_on,
        max(max(coalesce(ends_on, date '9999-12-31'))) over (
            {{ in_order }} rows between unbounded preceding and 1 preceding
        ) as covered_until
    from cycles
    group by segment, customer_id, starts_on
),

-- A spell is an unbroken time as a subscriber.
spells as (
    select
        segment,
        customer_id,
        starts_on,
        max(case when coalesce(starts_on > covered_until, true) then starts_on end)
            over ({{ in_order }}) as spell_starts_on,
        min(starts_on) over (partition by segment, customer_id) as first_paid_on
    from days
)

select
    cycles.segment,
    cycles.customer_id,
    coalesce(cycles.plan, {{ attrition.billing_interval() }}) as plan,
    {{ attrition.billing_interval() }} as billing_interval,
    cycles.cycle_months,
    cycles.cycle_days,
    cast(round(cycles.mrr, 8) as decimal(28, 8)) as mrr,
    cast(round(cycles.billed, 6) as decimal(28, 8)) as billed,
    cycles.starts_on,
    cycles.due_on,
    cycles.ends_on,
    cycles.known_from,
    cycles.known_until,
    cycles.leaves_on,
    cycles.notice_on,
    cycles.failed_on,
    cycles.churn_reason,
    cycles.source,
    spells.spell_starts_on,
    spells.spell_starts_on > spells.first_paid_on as is_return
from cycles
inner join spells
    on
        cycles.segment = spells.segment and cycles.customer_id = spells.customer_id
        and cycles.starts_on = spells.starts_on
