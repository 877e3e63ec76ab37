{{ config(enabled=attrition.is_on('churn'), materialized='view') }}

{% set subscription = 'segment, customer_id, subscription_id' %}
{% set days = attrition.days_between('starts_on', 'due_on') %}

with written as (
    select
        *,
        coalesce(period_start, billed_on) as starts_on,
        {{ attrition.days_between('coalesce(period_start, billed_on)', 'period_end') }} as days
    from {{ ref('attrition', 'billing_rows') }}
    where period_end is not null and status != 'failed'
),

-- A period written as 1 to 31 January runs out on 1 February. One of a day or less is a one-off.
lines as (
    select
        *,
        case
            when
                days in (6, 13)
                or period_end + 1 = {{ attrition.add_months(
                    'starts_on', 'cast(round(days / 30.4375) as integer)'
                ) }}
                then period_end + 1
            else period_end
        end as due_on
    from written
    where days > 1
),

ranked as (
    select
        *,
        max(amount) over (partition by {{ subscription }}, starts_on, due_on) as largest
    from lines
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
        sum(case when status = 'paid' then amount else 0 end) as paid,
        min(case when amount = largest then plan end) as plan
    from ranked
    group by {{ subscription }}, starts_on, due_on
),

measured as (
    select
        *,
        case
            when days in (7, 14) then 0
            when abs(days - 30.4375 * round(days / 30.4375)) < 3.5 and days > 25
                then cast(round(days / 30.4375) as integer)
        end as whole_months
    from periods
),

-- A part of a cycle that ends with a whole one is a proration: a change to that one's price.
families as (
    select
        *,
        coalesce(max(case when whole_months is not null and charged > 0 then starts_on end) over (
            partition by {{ subscription }}, due_on order by starts_on
        ), starts_on) as cycle_starts_on
    from measured
),

rated as (
    select
        *,
        first_value(whole_months) over family as family_months,
        first_value(days) over family as family_days,
        -- A credit for a whole period is a refund, which changes cash and not MRR.
        sum(cast(cast(
            charged + case when starts_on > cycle_starts_on then credited else 0 end as double
        ) / days as decimal(38, 12))) over family as daily_price,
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
            greatest(cast(round(days / 30.4375) as integer), 1)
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
        when family_months is null then family_days / 30.4375
        else {{ attrition.months_in_cycle() }}
    end as mrr,
    paid
from cycled
