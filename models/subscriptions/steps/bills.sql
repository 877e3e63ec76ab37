{{ config(enabled=attrition.is_on('churn')) }}

{% set retry_days = attrition.retry_days() %}
{% set is_four_weekly = 'rhythms.rhythm = 1 and rhythms.is_month_four_weeks' %}
{% set days_off = 'abs(' ~ attrition.days_between('earlier.due_on', 'later.starts_on') ~ ')' %}
{# Where all are billed on one day of the month, a first payment covers only the days until it. #}
{% set is_lead_in -%}
    earlier.is_first and earlier.is_doubtful and not later.is_doubtful and later.cycle_months = 1
    and later.starts_on < earlier.due_on and later.mrr > earlier.mrr
{%- endset %}
{% set customer = 'segment, customer_id' %}

with billing_rows as (
    select * from {{ ref('attrition', 'billing_rows') }}
    where period_end is null
),

-- A payment that went through on a retry pays from the day of the first attempt.
first_attempts as (
    select
        paid.segment,
        paid.customer_id,
        paid.amount,
        paid.billed_on,
        min(failed.billed_on) as attempted_on
    from billing_rows as paid
    inner join billing_rows as failed
        on
            paid.segment = failed.segment and paid.customer_id = failed.customer_id
            and {{ attrition.is_same_price('failed.amount', 'paid.amount') }}
            and failed.billed_on between paid.billed_on - {{ retry_days }} and paid.billed_on
    where paid.status != 'failed' and failed.status = 'failed'
    group by paid.segment, paid.customer_id, paid.amount, paid.billed_on
),

payments as (
    select
        billing_rows.*,
        coalesce(
            case when rhythms.rhythm > 0 then first_attempts.attempted_on end,
            billing_rows.billed_on
        ) as starts_on,
        case when {{ is_four_weekly }} then 0 else rhythms.rhythm end as cycle_months,
        case when {{ is_four_weekly }} then 28 when rhythms.rhythm = 0 then 7 else 0 end
            as cycle_days,
        rhythms.is_doubtful
    from billing_rows
    inner join {{ ref('attrition', 'payment_rhythms') }} as rhythms
        on
            billing_rows.segment = rhythms.segment
            and billing_rows.customer_id = rhythms.customer_id
            and billing_rows.amount = rhythms.amount
    left join first_attempts
        on
            billing_rows.segment = first_attempts.segment
            and billing_rows.customer_id = first_attempts.customer_id
            and billing_rows.amount = first_attempts.amount
            and billing_rows.billed_on = first_attempts.billed_on
    where billing_rows.status != 'failed'
),

both_kinds as (
    select
        {{ customer }},
        subscription_id,
        plan,
        billed_on,
        starts_on,
        -- The second form takes the end of a short month to the end of a long one.
        greatest(
            {{ attrition.add_cycles('starts_on', 1) }},
            {{ attrition.add_cycles('starts_on + 1', 1) }} - 1
        ) as due_on,
        cast(null as date) as changed_on,
        cycle_months,
        cycle_days,
        cast(amount as double) / {{ attrition.months_in_cycle() }} as mrr,
        case when status = 'paid' then amount else 0 end as paid,
        is_doubtful,
        false as is_invoice
    from payments
    union all
    select
        *,
        false as is_doubtful,
        true as is_invoice
    from {{ ref('attrition', 'invoiced_periods') }}
),

segments as (
    select distinct segment from {{ ref('attrition', 'billing_rows') }}
),

gaps as (
    select
        segments.segment,
        calendar.day,
        max({{ attrition.add_months('months.last_month', 1) }}) as resumed_on
    from {{ ref('attrition', 'empty_months') }} as months
    inner join segments on coalesce(months.segment = segments.segment, true)
    inner join {{ ref('attrition', 'calendar') }} as calendar
        on
            months.first_month <= calendar.day
            and calendar.day < {{ attrition.add_months('months.last_month', 1) }}
    group by segments.segment, calendar.day
),

-- A month with no rows at all is missing from the export, so a bill due in it is taken as paid.
bridged as (
    select
        {% for column in [
            'segment', 'customer_id', 'subscription_id', 'plan', 'billed_on', 'starts_on',
            'changed_on', 'cycle_months', 'cycle_days', 'mrr', 'paid', 'is_doubtful', 'is_invoice',
        ] %}
            both_kinds.{{ column }},
        {% endfor %}
        coalesce(
            {{ attrition.next_renewal('both_kinds.due_on', 'gaps.resumed_on') }}, both_kinds.due_on
        ) as due_on
    from both_kinds
    left join gaps on both_kinds.segment = gaps.segment and both_kinds.due_on = gaps.day
),

numbered as (
    select
        *,
        row_number() over (
            order by
                {{ customer }}, starts_on, due_on, mrr, billed_on, paid,
                subscription_id nulls last, plan nulls last
        ) as bill_key,
        -- Two subscriptions may be billed alike on one day. Each then renews with its own copy.
        row_number() over (
            partition by {{ customer }}, starts_on, mrr
            order by due_on, billed_on, paid, subscription_id nulls last, plan nulls last
        ) as copy_number,
        starts_on = min(starts_on) over (partition by {{ customer }}) as is_first,
        coalesce(
            is_doubtful and starts_on + 3 < lag(due_on) over in_order
            and mrr < lag(mrr) over in_order,
            false
        ) as is_extra,
        case
            when cycle_months = 0 then cast(floor(cycle_days / 2) as integer)
            when cycle_months = 1 then 15
            else 45
        end as leeway
    from bridged
    window in_order as (partition by {{ customer }} order by starts_on asc, mrr desc, due_on asc)
),

-- A bill is renewed by one that starts within its leeway, if neither has a better match.
matches as (
    select
        earlier.bill_key,
        later.bill_key as next_key,
        case when {{ attrition.is_same_price('later.mrr', 'earlier.mrr') }} then 0 else 100 end
        + case when later.is_doubtful then 5 else 0 end
        + case when {{ is_lead_in }} then 0 else {{ days_off }} end
        + abs(earlier.copy_number - later.copy_number) / 100 as distance
    from numbered as earlier
    inner join numbered as later
        on earlier.segment = later.segment and earlier.customer_id = later.customer_id
    where
        earlier.changed_on is null and later.starts_on > earlier.starts_on
        and later.due_on > earlier.due_on
        and ({{ days_off }} <= earlier.leeway or {{ is_lead_in }})
        -- Two prorations a month apart are no subscription.
        and not (earlier.is_extra and later.is_extra)
),

ranked as (
    select
        *,
        row_number() over (partition by bill_key order by distance, next_key) as forward_rank,
        row_number() over (partition by next_key order by distance, bill_key) as backward_rank
    from matches
),

renewals as (
    select * from ranked
    where forward_rank = 1 and backward_rank = 1
)

select
    numbered.*,
    renewals.next_key,
    renewed.bill_key is not null as is_renewal
from numbered
left join renewals on numbered.bill_key = renewals.bill_key
left join renewals as renewed on numbered.bill_key = renewed.next_key
