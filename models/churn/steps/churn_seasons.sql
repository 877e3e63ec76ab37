{{ config(enabled=attrition.is_on('churn')) }}

{% set year = 52 %}
{% set settled = attrition.churn_fewest_weeks() %}
{# A week's level starts from this many ordinary days or orders, so that a few cannot move it. A
   segment's start at the whole company's level. #}
{% set prior = 10 %}

-- Those with a churn date are left out, or a wave of losses would pass for a quiet season.
with spells as (
    select * from {{ ref('attrition', 'churn_spells') }}
    where segment_has_activity
),

-- The week of joining is active by definition, so it is left out.
cells as (
    select
        spells.segment,
        weekly.week,
        least(weekly.week - spells.first_seen_week, {{ year }}) as tenure,
        sum(weekly.active_days) as active_days,
        count(case when weekly.spend > 0 then 1 end) as orders,
        sum(cast(
            ln(cast(nullif(greatest(weekly.spend, 0), 0) as double) / nullif(weekly.order_days, 0))
            as decimal(18, 9)
        )) as log_spend
    from {{ ref('attrition', 'churn_activity_weeks') }} as weekly
    inner join spells on weekly.customer_key = spells.customer_key
    where weekly.week > spells.first_seen_week and spells.churn_week is null
    group by spells.segment, weekly.week, least(weekly.week - spells.first_seen_week, {{ year }})
),

lags as (
    select {{ attrition.integer_range(1, year) }} as weeks_later
),

-- What settled customers would do in each week at their own rates over the year before it.
habits as (
    select
        cells.segment,
        cells.week + lags.weeks_later as week,
        sum(cast(
            cast(cells.active_days as double)
            / least(cells.tenure + lags.weeks_later - 1, {{ year }}) as decimal(28, 9)
        )) as habit
    from cells
    inner join lags on cells.tenure + lags.weeks_later > {{ settled }}
    group by cells.segment, cells.week + lags.weeks_later
),

actuals as (
    select
        segment,
        week,
        sum(case when tenure > {{ settled }} then active_days end) as active_days,
        sum(orders) as orders,
        sum(log_spend) as log_spend
    from cells
    group by segment, week
),

starts as (
    select
        segment,
        min(first_seen_week) as first_week
    from spells
    group by segment
),

grid as (
    select
        segment,
        {{ attrition.integer_range('first_week', -1) }} as week
    from starts
),

dense as (
    select
        grid.segment,
        grid.week,
        coalesce(habits.habit, 0) as habit,
        coalesce(actuals.active_days, 0) as active_days,
        coalesce(actuals.orders, 0) as orders,
        coalesce(actuals.log_spend, 0) as log_spend
    from grid
    left join habits on grid.segment = habits.segment and grid.week = habits.week
    left join actuals on grid.segment = actuals.segment and grid.week = actuals.week
),

-- Customers drift away in every season, so a week is set against how far the past year fell short.
expectations as (
    select
        segment,
        week,
        active_days,
        orders,
        cast(
            cast(habit as double)
            * cast(coalesce(sum(active_days) over past_year, 0) + {{ prior }} as double)
            / cast(coalesce(sum(habit) over past_year, 0) + {{ prior }} as double) as decimal(28, 9)
        ) as expected_days,
        cast(coalesce(
            cast(log_spend as double) - orders * cast(sum(log_spend) over past_year as double)
            / nullif(sum(orders) over past_year, 0), 0
        ) as decimal(28, 9)) as log_excess
    from dense
    window past_year as (
        partition by segment order by week rows between {{ year }} preceding and 1 preceding
    )
),

company as (
    select
        week,
        cast(sum(active_days) + {{ prior }} as double)
        / cast(sum(expected_days) + {{ prior }} as double) as activity_level,
        cast(sum(log_excess) as double) / (sum(orders) + {{ prior }}) as log_size
    from expectations
    group by week
)

select
    expectations.segment,
    expectations.week,
    (expectations.active_days + {{ prior }} * company.activity_level)
    / cast(expectations.expected_days + {{ prior }} as double) as activity_level,
    exp(
        (cast(expectations.log_excess as double) + {{ prior }} * company.log_size)
        / (expectations.orders + {{ prior }})
    ) as order_size_level
from expectations
inner join company on expectations.week = company.week
