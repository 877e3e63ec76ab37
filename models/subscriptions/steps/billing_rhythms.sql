{{ config(enabled=attrition.is_on('churn')) }}

{# Enough to measure a share within a few points, however large the business. #}
{% set sampled_customers = 1000 %}
{# Retries, changes of plan and returns put a subscriber's payment off its rhythm one time in five
   or less. Shoppers are on a rhythm, at the same amount, one time in five at most. #}
{% set least_regular_share = 0.6 %}
{# Even a yearly plan is renewed by more. A shop with a few standing orders is under it. #}
{% set least_repeating_share = 0.25 %}
{# The most by which a yearly contract is commonly raised at its renewal. #}
{% set usual_rise = 0.15 %}
{% set fewest_regular = 6 %}
{# With fewer customers and repeats than this, a segment follows the company. #}
{% set enough_to_differ = 30 %}

with drawn as (
    select
        segment,
        stored_id,
        row_number() over (
            partition by segment order by {{ dbt.hash('customer_id') }}, customer_id
        ) as draw
    from {{ ref('attrition', 'stg_customers') }}
    where stored_id is not null
),

sales as (
    select distinct
        activity.segment,
        activity.stored_id,
        activity.occurred_on,
        activity.amount,
        activity.period_end is not null as has_period
    from {{ ref('attrition', 'screened_activity') }} as activity
    inner join drawn on activity.segment = drawn.segment and activity.stored_id = drawn.stored_id
    where
        drawn.draw <= {{ sampled_customers }}
        and activity.set_aside_reason is null and activity.amount > 0
),

gaps as (
    select
        *,
        occurred_on > min(occurred_on) over (partition by segment, stored_id) as is_repeat,
        {{ attrition.days_between('lag(occurred_on) over at_amount', 'occurred_on') }}
            as gap_at_amount,
        case
            when {{ attrition.is_same_price('amount', 'lag(amount) over in_order') }}
                then {{ attrition.days_between('lag(occurred_on) over in_order', 'occurred_on') }}
            when
                amount between lag(amount) over in_order
                and {{ 1 + usual_rise }} * lag(amount) over in_order
                and occurred_on > lag(occurred_on) over in_order + 350
                then {{ attrition.days_between('lag(occurred_on) over in_order', 'occurred_on') }}
        end as gap_at_price
    from sales
    window
        at_amount as (partition by segment, stored_id, amount order by occurred_on, has_period),
        in_order as (partition by segment, stored_id order by occurred_on, amount, has_period)
),

rhythms as (
    select
        *,
        coalesce(
            {{ attrition.rhythm_of_gap('gap_at_amount', is_strict=true) }},
            {{ attrition.rhythm_of_gap('gap_at_price', is_strict=true) }}
        ) as rhythm
    from gaps
),

customers as (
    select
        segment,
        min(occurred_on) as first_paid_on,
        count(*) as sales,
        count(case when has_period then 1 end) as invoices,
        count(case when amount != 1 then 1 end) as priced,
        count(case when is_repeat then 1 end) as repeats,
        count(rhythm) as regular,
        min(rhythm) as rhythm
    from rhythms
    group by segment, stored_id
),

usual as (
    select
        segment,
        percentile_disc(0.5) within group (order by rhythm) as rhythm
    from customers
    group by segment
),

timed as (
    select
        customers.*,
        customers.regular > 0
        or {{ attrition.days_between('customers.first_paid_on', 'clock.as_of') }}
        > 31 * coalesce(usual.rhythm, 12) + 14 as has_had_time
    from customers
    inner join usual on customers.segment = usual.segment
    cross join {{ ref('attrition', 'customer_clock') }} as clock
),

evidence as (
    select
        segment,
        sum(repeats) + count(case when has_had_time then 1 end) >= {{ enough_to_differ }}
            as is_telling,
        2 * sum(invoices) > sum(sales) as has_invoices,
        count(case when regular > 0 then 1 end)
        / nullif(count(case when has_had_time then 1 end), 0) as repeating_share,
        -- Where every amount is 1, the rows count events and not money.
        sum(priced) > 0 and sum(regular) >= {{ fewest_regular }}
        and sum(regular) >= {{ least_regular_share }} * sum(repeats) as is_regular
    from timed
    group by rollup(segment)
),

judged as (
    select
        own.segment,
        own.has_invoices,
        case when own.is_telling then own.is_regular else company.is_regular end as is_regular,
        case when own.is_telling then own.repeating_share else company.repeating_share end
            as repeating_share
    from evidence as own
    inner join evidence as company on company.segment is null
    where own.segment is not null
)

select
    judged.segment,
    -- Where most go on to pay again, one who has paid once is taken for a subscriber too.
    settings.billing != 'auto' or judged.repeating_share >= 0.5 as counts_lone_payments
from judged
cross join {{ ref('attrition', 'settings') }} as settings
where
    not judged.has_invoices and settings.billing != 'none'
    and (
        settings.billing != 'auto'
        or (judged.is_regular and judged.repeating_share >= {{ least_repeating_share }})
    )
