{{ config(enabled=attrition.is_on('churn'), materialized='view') }}

{# As in billing_rhythms: under this share, those who repeated on a rhythm did so by chance. #}
{% set least_repeating_share = 0.25 %}
{# In log odds, what each of a customer's own gaps counts for against the habit of others. #}
{% set weight_of_own_gap = 2 %}
{% set fewest_for_list_price = 3 %}
{% set stream = 'segment, customer_id, amount' %}

with payments as (
    select distinct
        {{ stream }},
        billed_on
    from {{ ref('attrition', 'billing_rows') }}
    where period_end is null and status != 'failed'
),

gaps as (
    select
        *,
        {{ attrition.days_between('lag(billed_on) over at_amount', 'billed_on') }} as gap_at_amount,
        {{ attrition.days_between('lag(billed_on) over in_order', 'billed_on') }} as gap_overall
    from payments
    window
        at_amount as (partition by {{ stream }} order by billed_on),
        in_order as (partition by segment, customer_id order by billed_on, amount)
),

fitted as (
    select
        {{ stream }},
        {{ attrition.rhythm_of_gap('gap_at_amount') }} as rhythm_at_amount,
        {{ attrition.rhythm_of_gap('gap_overall') }} as rhythm_overall
    from gaps
),

streams as (
    select
        {{ stream }},
        {{ attrition.days_between('min(payments.billed_on)', 'min(clock.as_of)') }} as days_known,
        floor(log2(cast(payments.amount as double))) as size
    from payments
    cross join {{ ref('attrition', 'customer_clock') }} as clock
    group by {{ stream }}
),

votes as (
    select
        {{ stream }},
        rhythm_at_amount as rhythm,
        count(*) as gaps
    from fitted
    group by {{ stream }}, rhythm_at_amount
),

habits as (
    select
        amount,
        rhythm,
        count(*) as customers
    from votes
    where rhythm is not null
    group by amount, rhythm
),

-- Each rhythm seen at an amount, for everyone who pays that amount.
choices as (
    select
        streams.*,
        habits.rhythm,
        habits.customers,
        coalesce(votes.gaps, 0) as own_gaps,
        habits.customers >= {{ least_repeating_share }} * count(case
            when streams.days_known > 31 * habits.rhythm + 14 then 1
        end) over (partition by streams.amount, habits.rhythm) as is_usual
    from streams
    inner join habits on streams.amount = habits.amount
    left join votes
        on
            streams.segment = votes.segment and streams.customer_id = votes.customer_id
            and streams.amount = votes.amount and habits.rhythm = votes.rhythm
),

recognised as (
    select
        {{ stream }},
        size,
        max_by(rhythm, {{ weight_of_own_gap }} * own_gaps + ln(customers) - rhythm / 1e6) as rhythm
    from choices
    where is_usual or own_gaps > 1
    group by {{ stream }}, size
),

-- A yearly plan that nobody has had time to renew shows in its price: some months of a monthly one.
monthly_prices as (
    select amount
    from recognised
    where rhythm = 1
    group by amount
    having count(*) >= {{ fewest_for_list_price }}
),

young_prices as (
    select amount
    from streams
    group by amount
    having count(*) >= {{ fewest_for_list_price }} and max(days_known) < 410
),

yearly_prices as (
    select distinct young_prices.amount
    from young_prices
    inner join monthly_prices
        on young_prices.amount between 5 * monthly_prices.amount and 12.5 * monthly_prices.amount
),

went_yearly as (
    select distinct
        streams.segment,
        streams.customer_id,
        streams.amount
    from streams
    inner join recognised
        on streams.segment = recognised.segment and streams.customer_id = recognised.customer_id
    where
        recognised.rhythm = 1 and streams.days_known < 410
        and streams.amount between 8 * recognised.amount and 12.5 * recognised.amount
),

-- For an amount that never repeats: the customer's own habit, or else that of like-sized payments.
own_votes as (
    select
        segment,
        customer_id,
        rhythm_overall as rhythm,
        count(*) as gaps
    from fitted
    group by segment, customer_id, rhythm_overall
),

own_habits as (
    select
        segment,
        customer_id,
        max_by(rhythm, gaps - rhythm / 1e6) as rhythm
    from own_votes
    where rhythm is not null
    group by segment, customer_id
),

placed as (
    select
        streams.*,
        coalesce(
            recognised.rhythm,
            case when coalesce(yearly_prices.amount, went_yearly.amount) is not null then 12 end
        ) as sure_rhythm,
        own_habits.rhythm as own_rhythm
    from streams
    {% for other in ['recognised', 'went_yearly'] %}
        left join {{ other }}
            on
                streams.segment = {{ other }}.segment
                and streams.customer_id = {{ other }}.customer_id
                and streams.amount = {{ other }}.amount
    {% endfor %}
    left join yearly_prices on streams.amount = yearly_prices.amount
    left join own_habits
        on streams.segment = own_habits.segment and streams.customer_id = own_habits.customer_id
),

size_votes as (
    select
        size,
        coalesce(sure_rhythm, own_rhythm) as rhythm,
        count(*) as streams
    from placed
    group by size, coalesce(sure_rhythm, own_rhythm)
),

size_habits as (
    select
        sizes.size,
        -- The nearest size that shows any, and its commonest rhythm.
        min_by(
            others.rhythm,
            abs(others.size - sizes.size) + 0.9 / (others.streams + 1 - others.rhythm / 20)
        ) as rhythm
    from size_votes as sizes
    inner join size_votes as others on others.rhythm is not null
    group by sizes.size
)

select
    placed.segment,
    placed.customer_id,
    placed.amount,
    case settings.billing
        when 'week' then 0 when 'month' then 1 when 'quarter' then 3 when 'year' then 12
        else coalesce(placed.sure_rhythm, placed.own_rhythm, size_habits.rhythm, 1)
    end as rhythm,
    placed.sure_rhythm is null and settings.billing in ('auto', 'recurring') as is_doubtful
from placed
cross join {{ ref('attrition', 'settings') }} as settings
left join size_habits on placed.size = size_habits.size
