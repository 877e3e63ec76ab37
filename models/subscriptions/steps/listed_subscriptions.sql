{{ config(enabled=attrition.is_on('churn')) }}

with records as (
    select
        *,
        row_number() over (
            order by
                customer_id, paid_from, segment nulls last, subscription_id nulls last,
                plan nulls last, amount nulls last, ended_on nulls last, notice_on nulls last,
                currency nulls last, cycle_months nulls last, renews_on nulls last
        ) as subscription_key
    from {{ ref('attrition', 'subscription_records') }}
    where outcome = 'used'
),

homes as (
    select
        customer_id,
        min(segment) as segment
    from {{ ref('attrition', 'stg_customers') }}
    where customer_id in (select records.customer_id from records)
    group by customer_id
),

-- Where the file gives no interval, the bill nearest to the start does.
first_bills as (
    select
        records.subscription_key,
        billed.cycle_months,
        billed.cycle_days,
        row_number() over (
            partition by records.subscription_key
            order by
                abs({{ attrition.days_between('records.paid_from', 'billed.starts_on') }}),
                billed.cycle_months, billed.cycle_days
        ) as nearness
    from records
    inner join {{ ref('attrition', 'billed_cycles') }} as billed
        on records.customer_id = billed.customer_id
    where records.cycle_months is null
),

cycled as (
    select
        records.subscription_key,
        coalesce(records.segment, homes.segment) as segment,
        records.customer_id,
        records.subscription_id,
        records.plan,
        records.amount * cast(coalesce(days.rate, 1) as double) as price,
        records.is_amount_monthly,
        coalesce(records.cycle_months, first_bills.cycle_months, 1) as cycle_months,
        coalesce(records.cycle_days, first_bills.cycle_days, 0) as cycle_days,
        records.paid_from,
        records.renews_on,
        records.notice_on,
        records.ended_on,
        records.is_end_a_whole_day,
        records.ends_at_renewal,
        records.is_halted,
        records.is_past_due,
        records.churn_reason,
        clock.as_of
    from records
    cross join {{ ref('attrition', 'customer_clock') }} as clock
    inner join homes on records.customer_id = homes.customer_id
    left join {{ ref('attrition', 'currency_days') }} as days
        on records.currency = days.currency and records.priced_on = days.occurred_on
    left join first_bills
        on records.subscription_key = first_bills.subscription_key and first_bills.nearness = 1
),

-- Renewals count from the first paid day, unless the file shows that they fall on other days.
anchored as (
    select
        *,
        case
            when {{ attrition.next_renewal('paid_from', '(renews_on - 3)') }} > renews_on + 3
                then renews_on
            else paid_from
        end as anchor
    from cycled
),

ended as (
    select
        *,
        case
            -- An end written as the last day of a cycle means the whole of that day.
            when
                is_end_a_whole_day and cycle_days != 1
                and {{ attrition.next_renewal('anchor', 'ended_on') }} = ended_on + 1
                then ended_on + 1
            when ended_on is not null then ended_on
            when notice_on <= renews_on or ends_at_renewal then renews_on
            when notice_on is not null then {{ attrition.next_renewal('anchor', 'notice_on') }}
            when is_halted and {{ attrition.add_cycles('renews_on', -1) }} <= as_of
                then {{ attrition.add_cycles('renews_on', -1) }}
        end as last_day
    from anchored
),

-- A subscription that gives way to another within a day is a change of plan.
successors as (
    select
        ended.subscription_key,
        min(later.paid_from) as changed_on
    from ended
    inner join ended as later
        on ended.segment = later.segment and ended.customer_id = later.customer_id
    where
        later.paid_from > ended.paid_from
        and later.paid_from between ended.last_day - 1 and ended.last_day + 1
    group by ended.subscription_key
)

select
    ended.subscription_key,
    ended.segment,
    ended.customer_id,
    ended.subscription_id,
    ended.plan,
    ended.cycle_months,
    ended.cycle_days,
    ended.price
    / case when ended.is_amount_monthly then 1 else {{ attrition.months_in_cycle() }} end as mrr,
    ended.paid_from,
    ended.anchor,
    coalesce(successors.changed_on, ended.last_day) as ends_on,
    successors.changed_on is not null as is_changed,
    least(ended.notice_on, case when ended.ends_at_renewal then ended.as_of end) as notice_on,
    ended.is_past_due,
    ended.churn_reason,
    ended.as_of
from ended
left join successors on ended.subscription_key = successors.subscription_key
