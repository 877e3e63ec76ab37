{{ config(enabled=attrition.is_on('cohorts'), post_hook="{{ attrition.stop_on_problem() }}") }}

with periods as (
    select * from {{ ref('attrition', 'periods') }}
),

given as (
    select * from {{ ref('attrition', 'loaded_acquisition_cost') }}
),

known as (
    select given.*
    from given
    inner join {{ ref('attrition', 'customer_clock') }} as clock on given.period <= clock.as_of
),

gaps as (
    select
        period,
        {{ attrition.days_between('lag(period) over (order by period)', 'period') }} as days
    from known
    where period_grain = 'day'
    group by period
),

-- A date may stand for the week, month, quarter or year that it is in. Its neighbours say which.
rhythm as (
    select
        case
            when count(distinct day(period)) > 1 and not bool_and(day(period + 1) = 1)
                then case when min(days) = 7 and max(days % 7) = 0 then 'week' else 'day' end
            when min(days) between 365 and 366 then 'year'
            when min(days) between 89 and 92 then 'quarter'
            else 'month'
        end as grain,
        coalesce(avg(days), 1) as usual_gap
    from gaps
),

measured as (
    select
        known.*,
        rhythm.usual_gap,
        coalesce(nullif(known.period_grain, 'day'), rhythm.grain) as grain,
        case coalesce(nullif(known.period_grain, 'day'), rhythm.grain)
            when 'month' then 1 when 'quarter' then 3 when 'year' then 12
        end as months
    from known
    cross join rhythm
),

started as (
    select
        *,
        case
            -- A label such as 2024-W05 is read as its Thursday.
            when period_grain = 'week' then period - 3
            when period_grain = 'day' and day(period + 1) = 1 and months is not null
                then {{ attrition.add_months('period + 1', '-months') }}
            when months is not null then period - cast(day(period) - 1 as integer)
            else period
        end as first_day
    from measured
),

spans as (
    select
        *,
        coalesce(
            {{ attrition.days_between('first_day', attrition.add_months('first_day', 'months')) }},
            case when grain = 'week' then 7 else 1 end
        ) as days
    from started
),

spend_days as (
    select
        segment,
        channel,
        first_day,
        cast(spend as double) / days as spend,
        -- Spend on odd days also speaks for the quiet days around it.
        case when grain = 'day' then cast(ceil(usual_gap) as integer) - 1 else 0 end as slack,
        {{ attrition.integer_range(0, 'days - 1') }} as day_offset
    from spans
),

covered as (
    select
        min(first_day - slack) as first_day,
        max(first_day + day_offset + slack) as last_day
    from spend_days
),

by_period as (
    select
        periods.period as cohort,
        spend_days.segment,
        min(spend_days.channel) as channel,
        -- Rounded, so that a month spread over its days adds up to what was given.
        round({{ attrition.exact_sum('spend_days.spend') }}, 6) as spend
    from spend_days
    inner join {{ ref('attrition', 'calendar') }} as calendar
        on spend_days.first_day + spend_days.day_offset = calendar.day
    inner join periods on calendar.period_index = periods.period_index
    -- Part of a period's spend would make its cohort look cheap.
    inner join covered
        on periods.period >= covered.first_day and periods.period_end <= covered.last_day
    group by periods.period, spend_days.segment, lower(spend_days.channel)
),

problems as (
    select
        'attrition_acquisition_cost: the spend in row ' || source_row || ' of ' || source_name
        || ' is negative. Give what was spent as a positive amount, net of any credit.' as problem
    from known
    where spend < 0
    union all
    select
        'attrition_acquisition_cost: its spend, dated ' || min(period) || ' to ' || max(period)
        || ', covers no whole period of the customers'' data. Correct its dates.' as problem
    from given
    having count(*) > 0 and (select count(*) from by_period) = 0
)

select
    by_period.*,
    problems.problem
from by_period
full outer join problems on false
