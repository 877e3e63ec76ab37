{{ config(enabled=attrition.is_on('churn')) }}

{% set retry_days = attrition.retry_days() %}

with clock as (
    select * from {{ ref('attrition', 'customer_clock') }}
),

counted as (
    select
        *,
        count(*) over (partition by segment, customer_id) as customer_bills
    from {{ ref('attrition', 'bills') }}
),

-- A doubtful payment that neither renews nor is renewed is a one-off, such as a proration or a fee.
bills as (
    select
        counted.*,
        least(greatest(counted.billed_on, counted.starts_on), clock.as_of) as known_from,
        -- Billed in arrears, the next cycle is not seen until it too is over.
        case
            when counted.is_invoice and counted.billed_on >= counted.due_on - 1
                then {{ attrition.add_cycles('counted.billed_on', 1) }}
            else counted.due_on
        end as next_bill_on
    from counted
    cross join clock
    left join {{ ref('attrition', 'billing_rhythms') }} as rhythms
        on counted.segment = rhythms.segment
    where
        (counted.starts_on <= clock.as_of or counted.is_renewal)
        and (
            not counted.is_doubtful or counted.is_renewal or counted.next_key is not null
            or (counted.customer_bills = 1 and rhythms.counts_lone_payments)
        )
),

failures as (
    select
        bills.bill_key,
        min(failed.billed_on) as failed_on
    from bills
    inner join {{ ref('attrition', 'billing_rows') }} as failed
        on bills.segment = failed.segment and bills.customer_id = failed.customer_id
    where
        failed.status = 'failed'
        and coalesce(bills.subscription_id = failed.subscription_id, true)
        and failed.billed_on between bills.next_bill_on - 3 and bills.next_bill_on + bills.leeway
    group by bills.bill_key
),

-- A new plan that starts in the last month of one that is not renewed takes its place.
replacements as (
    select
        bills.bill_key,
        min(later.starts_on) as replaced_on
    from bills
    inner join bills as later
        on bills.segment = later.segment and bills.customer_id = later.customer_id
    cross join clock
    where
        bills.next_key is null and bills.changed_on is null and bills.next_bill_on < clock.as_of
        and not later.is_renewal and later.due_on > bills.due_on
        and later.starts_on > greatest(bills.starts_on, bills.due_on - 31)
        and later.starts_on < bills.due_on
    group by bills.bill_key
),

followed as (
    select
        bills.*,
        failures.failed_on,
        least(coalesce(bills.changed_on, later.starts_on, replacements.replaced_on), clock.as_of)
            as capped_on,
        coalesce(bills.changed_on, later.starts_on, replacements.replaced_on) is not null
            as is_continued,
        later.known_from as renewal_known_on,
        -- A price paid once on the way to a settled one holds a proration or a fee.
        case
            when
                bills.is_doubtful and not later.is_doubtful
                and bills.cycle_months = later.cycle_months
                then later.mrr
            else bills.mrr
        end as settled_mrr
    from bills
    cross join clock
    left join bills as later on bills.next_key = later.bill_key
    left join failures on bills.bill_key = failures.bill_key
    left join replacements on bills.bill_key = replacements.bill_key
),

-- How late this business's renewals come. One that is later than nearly all of them is not coming.
patience as (
    select
        segment,
        cast(percentile_disc(0.99) within group (
            order by {{ attrition.days_between('next_bill_on', 'renewal_known_on') }}
        ) as integer) as days,
        count(*) as renewals
    from followed
    where renewal_known_on is not null and failed_on is null
    group by segment
),

awaited as (
    select
        followed.*,
        customers.churn_reason,
        case
            when customers.churned_on >= followed.starts_on
                then greatest(customers.churned_on, followed.starts_on + 1)
        end as churned_on,
        followed.next_bill_on + least(followed.leeway, greatest(
            case when followed.failed_on is null then 0 else {{ retry_days }} end,
            -- Too few renewals show nothing of the latest ones.
            case when patience.renewals >= 100 then patience.days else {{ retry_days }} end,
            -- The last day's bills may not all be in, and are not if most of them are missing.
            case
                when clock.as_of_period_index > clock.last_complete_period_index then 1
                when avg(case
                    when followed.next_bill_on = clock.as_of
                        then cast(followed.is_continued as integer)
                end) over (partition by followed.segment) < 0.5 then 1
                else 0
            end
        )) as given_up_on,
        clock.as_of
    from followed
    cross join clock
    inner join {{ ref('attrition', 'stg_customers') }} as customers
        on followed.segment = customers.segment and followed.customer_id = customers.customer_id
    left join patience on followed.segment = patience.segment
),

ended as (
    select
        *,
        case
            when not is_continued and least(given_up_on, churned_on) <= as_of
                then least(due_on, churned_on)
        end as leaves_on
    from awaited
)

select
    segment,
    customer_id,
    subscription_id,
    plan,
    cycle_months,
    cycle_days,
    settled_mrr as mrr,
    cast(paid as double) as billed,
    least(starts_on, as_of) as starts_on,
    next_bill_on as due_on,
    case when is_continued then capped_on else leaves_on end as ends_on,
    known_from,
    case
        when is_continued then coalesce(renewal_known_on, capped_on)
        when leaves_on is not null then least(given_up_on, churned_on)
    end as known_until,
    leaves_on,
    cast(null as date) as notice_on,
    failed_on,
    case when leaves_on is not null and churned_on is not null then churn_reason end
        as churn_reason,
    case when is_invoice then 'invoices' else 'payments' end as source
from ended
-- A proration can take the whole price away.
where settled_mrr > 0.005
