{{ config(enabled=attrition.is_on('churn'), materialized='view') }}

{# As in billing_rhythms: under this share, those who repeated on a rhythm did so by chance. #}
{% set least_repeating_share = 0.25 %}
{# In log odds, what each of a customer's own gaps counts for against the habit of others. #}
{% set weight_of_own_gap = 2 %}
{% set fewest_for_list_price = 3 %}
{# Of gaps about a month long, the share that are exactly 28 days in a four-weekly plan. #}
{% set four_weekly_share = 0.75 %}
{% set stream = 'segment, customer_id, amount' %}

with paid as (
    select distinct
        {{ stream }},
        billed_on
    from {{ ref('attrition', 'billing_rows') }}
    where period_end is null and status != 'failed'
),

stepped as (
    select distinct
        {{ stream }},
        not coalesce({{ attrition.is_same_price('amount', 'lag(amount) over by_size') }}, false)
            as is_step
    from paid
    window by_size as (partition by segment, customer_id order by amount)
),

-- From here on, a customer's amounts that are one price all go by the least of them.
prices as (
    select distinct
        segment,
        customer_id,
        amount as paid_amount,
        max(case when is_step then amount end) over (
            partition by segment, customer_id order by amount
        ) as amount
    from stepped
),

payments as (
    select distinct
        prices.segment,
        prices.customer_id,
        prices.amount,
        paid.billed_on
    from paid
    inner join prices
        on
            paid.segment = prices.segment and paid.customer_id = prices.customer_id
            and paid.amount = prices.paid_amount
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
        {{ attrition.rhythm_of_gap('gap_overall') }} as rhythm_overall,
        -- A month that takes in the end of February is four weeks long too.
        case
            when gap_at_amount between 26 and 35 and month(billed_on) not in (2, 3)
                then case when gap_at_amount = 28 then 1 else 0 end
        end as four_weeks
    from gaps
),

{% for level in ['amount', 'segment'] %}
    weeks_by_{{ level }} as (
        select
            {{ level }},
            avg(four_weeks) as share
        from fitted
        group by {{ level }}
        having count(four_weeks) >= {{ fewest_for_list_price }}
    ),
{% endfor %}

streams as (
    select
        {{ stream }},
        {{ attrition.days_between('min(payments.billed_on)', 'min(clock.as_of)') }} as days_known,
        min(payments.billed_on) as first_paid_on,
        max(payments.billed_on) as last_paid_on,
        sum(count(*)) over (partition by payments.segment, payments.customer_id) = 1 as is_lone,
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
        last_paid_on,
        max_by(rhythm, {{ weight_of_own_gap }} * own_gaps + ln(customers) - rhythm / 1e6) as rhythm
    from choices
    where is_usual or own_gaps > 1
    group by {{ stream }}, last_paid_on
),

-- A yearly plan that nobody has had time to renew shows in its price: some months of a monthly one.
monthly_prices as (
    select amount
    from recognised
    where rhythm = 1
    group by amount
    having count(*) >= {{ fewest_for_list_price }}
),

monthly_payers as (
    select
        segment,
        customer_id,
        amount,
        last_paid_on,
        row_number() over (
            partition by segment, customer_id order by last_paid_on desc, amount desc
        ) = 1 as is_latest
    from recognised
    where rhythm = 1
),

-- Neither a fee, whose payers go on paying monthly, nor a rise in a dear monthly plan.
young_prices as (
    select streams.amount
    from streams
    left join monthly_payers
        on
            streams.segment = monthly_payers.segment
            and streams.customer_id = monthly_payers.customer_id
            and monthly_payers.is_latest
            and (
                streams.first_paid_on <= monthly_payers.last_paid_on
                or streams.amount < 2 * monthly_payers.amount
            )
    group by streams.amount
    having
        count(*) >= {{ fewest_for_list_price }} and max(streams.days_known) < 410
        and 2 * count(monthly_payers.customer_id) < count(*)
),

usual_prices as (
    select
        segment,
        percentile_disc(0.5) within group (order by amount) as amount
    from recognised
    where rhythm = 1
    group by segment
),

yearly_prices as (
    select distinct young_prices.amount
    from young_prices
    inner join monthly_prices
        on young_prices.amount between 5 * monthly_prices.amount and 12.5 * monthly_prices.amount
),

went_yearly as (
    select
        streams.segment,
        streams.customer_id,
        streams.amount
    from streams
    inner join monthly_payers as monthly
        on streams.segment = monthly.segment and streams.customer_id = monthly.customer_id
    where
        monthly.is_latest and streams.days_known < 410
        and streams.first_paid_on > monthly.last_paid_on
        and streams.amount between 8 * monthly.amount and 12.5 * monthly.amount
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
        -- A large payment that no monthly one has followed is more likely a year's than a month's.
        coalesce(own_habits.rhythm, case
            when
                streams.is_lone and streams.days_known between 46 and 409
                and streams.amount >= 5 * usual_prices.amount then 12
        end) as own_rhythm
    from streams
    left join usual_prices on streams.segment = usual_prices.segment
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
    prices.paid_amount as amount,
    settings.billing in ('auto', 'recurring')
    and coalesce(weeks_by_amount.share, weeks_by_segment.share, 0) >= {{ four_weekly_share }}
        as is_month_four_weeks,
    case settings.billing
        when 'week' then 0 when 'month' then 1 when 'quarter' then 3 when 'year' then 12
        else coalesce(placed.sure_rhythm, placed.own_rhythm, size_habits.rhythm, 1)
    end as rhythm,
    placed.sure_rhythm is null and settings.billing in ('auto', 'recurring') as is_doubtful
from placed
cross join {{ ref('attrition', 'settings') }} as settings
inner join prices
    on
        placed.segment = prices.segment and placed.customer_id = prices.customer_id
        and placed.amount = prices.amount
left join size_habits on placed.size = size_habits.size
left join weeks_by_amount on placed.amount = weeks_by_amount.amount
left join weeks_by_segment on placed.segment = weeks_by_segment.segment
