{{ config(enabled=attrition.is_on('churn'), materialized='view') }}

with counted as (
    select
        *,
        {{ attrition.integer_range(
            attrition.cycles_between('anchor', 'paid_from') ~ ' - 1',
            attrition.cycles_between('anchor', 'least(ends_on, as_of)')
        ) }} as cycle_number
    from {{ ref('attrition', 'listed_subscriptions') }}
),

dated as (
    select
        *,
        greatest({{ attrition.add_cycles('anchor', 'cycle_number') }}, paid_from) as starts_on,
        {{ attrition.add_cycles('anchor', 'cycle_number + 1') }} as due_on
    from counted
),

cycles as (
    select * from dated
    where
        due_on > paid_from and starts_on <= as_of and coalesce(starts_on < ends_on, true)
        -- A renewal that is past due has not happened yet.
        and not (is_past_due and ends_on is null and due_on > as_of and starts_on > paid_from)
),

-- The file holds each latest price. The bills, if there are any, show how the price got there.
matched as (
    select
        cycles.subscription_key,
        cycles.cycle_number,
        cycles.starts_on,
        billed.mrr as billed_mrr,
        billed.failed_on,
        row_number() over (
            partition by cycles.subscription_key, cycles.cycle_number
            order by
                abs({{ attrition.days_between('cycles.starts_on', 'billed.starts_on') }}),
                abs(billed.mrr - cycles.mrr), billed.mrr, billed.failed_on nulls last
        ) as nearness
    from cycles
    left join {{ ref('attrition', 'billed_cycles') }} as billed
        on
            cycles.segment = billed.segment and cycles.customer_id = billed.customer_id
            and coalesce(cycles.subscription_id = billed.subscription_id, true)
            and cycles.paid_from + 3 < billed.due_on
            and coalesce(cycles.ends_on > billed.starts_on, true)
),

-- A proration splits a cycle in two, each with its price.
pieces as (
    select
        subscription_key,
        cycle_number,
        starts_on as priced_from,
        billed_mrr,
        failed_on
    from matched
    where nearness = 1
    union all
    select
        cycles.subscription_key,
        cycles.cycle_number,
        billed.starts_on as priced_from,
        max(billed.mrr) as billed_mrr,
        min(billed.failed_on) as failed_on
    from cycles
    inner join {{ ref('attrition', 'billed_cycles') }} as billed
        on
            cycles.segment = billed.segment and cycles.customer_id = billed.customer_id
            and coalesce(cycles.subscription_id = billed.subscription_id, true)
            and cycles.due_on = billed.due_on and cycles.cycle_months = billed.cycle_months
    where
        billed.source = 'invoices' and billed.starts_on > cycles.starts_on
        and coalesce(cycles.ends_on > billed.starts_on, true)
    group by cycles.subscription_key, cycles.cycle_number, billed.starts_on
),

split as (
    select
        cycles.*,
        pieces.priced_from,
        pieces.billed_mrr,
        pieces.failed_on
    from cycles
    inner join pieces
        on
            cycles.subscription_key = pieces.subscription_key
            and cycles.cycle_number = pieces.cycle_number
),

priced as (
    select
        *,
        lag(priced_from) over backwards as priced_until,
        coalesce(mrr * (billed_mrr / first_value(billed_mrr) over backwards), mrr, billed_mrr, 0)
            as cycle_mrr,
        row_number() over backwards = 1 as is_latest
    from split
    window backwards as (partition by subscription_key order by priced_from desc)
),

ended as (
    select
        *,
        case
            when not is_latest then priced_until
            when ends_on <= as_of then ends_on
        end as cycle_ends_on
    from priced
)

select
    segment,
    customer_id,
    subscription_id,
    plan,
    cycle_months,
    cycle_days,
    cycle_mrr as mrr,
    case
        when priced_from > starts_on then 0
        -- The bill that could not be collected is the last one.
        when
            is_latest and ends_on <= as_of and ends_on < least(due_on, starts_on + 31)
            and {{ attrition.is_failed_payment('churn_reason') }} then 0
        else cycle_mrr * {{ attrition.months_in_cycle() }}
    end as billed,
    priced_from as starts_on,
    due_on,
    cycle_ends_on as ends_on,
    priced_from as known_from,
    cycle_ends_on as known_until,
    case when not is_changed then ends_on end as leaves_on,
    case when not is_changed then notice_on end as notice_on,
    case
        when is_latest and is_past_due and ends_on is null and due_on <= as_of then due_on
        when is_latest and ends_on <= as_of then failed_on
    end as failed_on,
    case when not is_changed and ends_on <= as_of then churn_reason end as churn_reason,
    'subscriptions' as source
from ended
