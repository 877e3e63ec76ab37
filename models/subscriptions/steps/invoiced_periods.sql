{{ config(enabled=attrition.is_on('churn'), materialized='view') }}

{% set subscription = 'segment, customer_id, subscription_id' %}
{% set days = attrition.days_between('starts_on', 'due_on') %}
{% set months = 'cast(round(days / 30.4375) as integer)' %}
{% set full_months = 'cast(floor(family_days / 30.4375) as integer)' %}
{% set full_from = attrition.add_months('due_on', '-' ~ full_months) %}
{# How many days of a customer's own periods it takes to outweigh the habit of their segment. #}
{% set weight_of_segment = 29 %}
{# Of periods of 28 days, fewer than this follow another where they are only Februaries. #}
{% set usual = 0.25 %}

with written as (
    select
        *,
        coalesce(period_start, billed_on) as starts_on,
        {{ attrition.days_between('coalesce(period_start, billed_on)', 'period_end') }} as days
    from {{ ref('attrition', 'billing_rows') }}
    where period_end is not null and status != 'failed'
),

-- A period of a day or less is a one-off.
hinted as (
    select
        *,
        case
            when period_end + 1 = {{ attrition.add_months('starts_on', months) }} then days
            when period_end = {{ attrition.add_months('starts_on', months) }} then -days
            when days in (6, 13, 27) then days
            when days in (7, 14, 28) then -days
            else 0
        end as inclusive_days
    from written
    where days > 1
),

-- A period written as 1 to 31 January runs out on 1 February. Parts are written as whole ones are.
lines as (
    select
        *,
        case
            when
                sum(inclusive_days) over (partition by segment, customer_id)
                + {{ weight_of_segment }} * sign(sum(inclusive_days) over (partition by segment))
                > 0
                then period_end + 1
            else period_end
        end as due_on
    from hinted
),

ranked as (
    select
        *,
        max(amount) over same_period as largest,
        min(case when amount > 0 then billed_on end) over same_period as charged_on
    from lines
    window same_period as (partition by {{ subscription }}, starts_on, due_on)
),

periods as (
    select
        {{ subscription }},
        starts_on,
        due_on,
        {{ days }} as days,
        min(billed_on) as billed_on,
        sum(greatest(amount, 0)) as charged,
        sum(least(amount, 0)) as credited,
        sum(case when billed_on = charged_on then amount end) as first_billed,
        sum(case when status = 'paid' then amount else 0 end) as paid,
        min(case when amount = largest then plan end) as plan
    from ranked
    group by {{ subscription }}, starts_on, due_on
),

compared as (
    select
        *,
        {{ attrition.add_months('starts_on', months) }} = due_on
        or {{ attrition.add_months('due_on', '-' ~ months) }} = starts_on as is_calendar_months,
        count(*) over (partition by {{ subscription }}, charged) > 1 as is_charge_repeated,
        case
            when
                starts_on = lag(due_on) over same_length
                and {{ attrition.is_same_price('charged', 'lag(charged) over same_length') }} then 1
            else 0
        end as repeats
    from periods
    window same_length as (partition by {{ subscription }}, days order by starts_on)
),

-- A part of a cycle can be any length by chance. A real cycle is billed twice running.
measured as (
    select
        *,
        case
            when is_calendar_months and days > 28 then {{ months }}
            when is_calendar_months and avg(repeats) over at_price < {{ usual }} then 1
            when days % 7 = 0 and days < 85 and max(repeats) over at_length = 1 and (
                days != 28
                or greatest(avg(repeats) over at_length, avg(repeats) over at_price) >= {{ usual }}
            ) then 0
            when
                abs(days - 30.4375 * {{ months }}) < 3.5 and days > 25
                and (is_charge_repeated or max(repeats) over at_price = 1)
                then {{ months }}
        end as whole_months
    from compared
    window
        at_length as (partition by segment, days),
        at_price as (partition by segment, days, charged)
),

cycles_marked as (
    select
        *,
        whole_months is not null and charged > 0 as is_cycle
    from measured
),

-- A part of a cycle that ends with a whole one is a proration: a change to that one's price.
families as (
    select
        *,
        coalesce(
            max(case when is_cycle and is_charge_repeated then starts_on end) over same_end,
            min(case when is_cycle then starts_on end) over same_end,
            starts_on
        ) as cycle_starts_on
    from cycles_marked
    window same_end as (partition by {{ subscription }}, due_on order by starts_on)
),

rated as (
    select
        *,
        first_value(whole_months) over family as family_months,
        first_value(days) over family as family_days,
        sum(cast(cast(case
            when starts_on > cycle_starts_on then charged + credited
            -- A credit for a whole period is a discount if it comes with the bill, else a refund.
            when first_billed > 0 and credited < 0 then first_billed
            else charged
        end as double) / days as decimal(38, 12))) over family as daily_price,
        lead(starts_on) over family as changed_on
    from families
    window family as (partition by {{ subscription }}, due_on, cycle_starts_on order by starts_on)
),

-- An invoice that reaches back into the one before has been let off what was left of that.
followed as (
    select
        *,
        lag(due_on) over in_order as previous_due_on,
        lag(daily_price) over in_order as previous_daily_price,
        lag(family_months) over in_order as previous_months,
        count(*) over (partition by charged) as bills_at_amount
    from rated
    where daily_price > 0 or starts_on > cycle_starts_on
    window in_order as (partition by {{ subscription }} order by starts_on, due_on)
),

overlapping as (
    select
        *,
        coalesce(
            starts_on < previous_due_on and previous_due_on < due_on
            and (
                subscription_id is not null
                or (whole_months is null and billed_on = previous_due_on)
            ),
            false
        ) as replaces_previous
    from followed
),

cycled as (
    select
        *,
        coalesce(
            family_months,
            case when replaces_previous then previous_months end,
            greatest({{ months }}, 1)
        ) as cycle_months,
        case when family_months = 0 then family_days else 0 end as cycle_days,
        cast(daily_price as double) * family_days + case
            -- An amount that many pay is a list price, with nothing taken off.
            when replaces_previous and (whole_months is null or bills_at_amount < 3)
                then
                    cast(previous_daily_price as double)
                    * {{ attrition.days_between('starts_on', 'previous_due_on') }}
            else 0
        end as price
    from overlapping
)

select
    {{ subscription }},
    plan,
    billed_on,
    starts_on,
    due_on,
    coalesce(changed_on, lead(case when replaces_previous then starts_on end) over (
        partition by {{ subscription }} order by starts_on, due_on
    )) as changed_on,
    cycle_months,
    case when cycle_months = 0 then greatest(cycle_days, 7) else 0 end as cycle_days,
    price / case
        -- What is left over is a share of the calendar month that it falls in.
        when family_months is null
            then
                {{ full_months }}
                + {{ attrition.days_between('cycle_starts_on', full_from) }}
                / {{ attrition.days_between(attrition.add_months(full_from, -1), full_from) }}
        else {{ attrition.months_in_cycle() }}
    end as mrr,
    paid
from cycled
