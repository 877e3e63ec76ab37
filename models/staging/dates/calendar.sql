{{ config(enabled=attrition.is_on('periods')) }}

{% set periods_per_block = 62 %}

with settings as (
    select * from {{ ref('attrition', 'settings') }}
),

clock as (
    select * from {{ ref('attrition', 'customer_clock') }}
),

extent as (
    select * from {{ ref('attrition', 'data_extent') }}
),

-- Padded at both ends, so that every period kept below is whole.
offsets as (
    select
        extent.first_day,
        {{ attrition.integer_range(
            '-366',
            attrition.days_between('extent.first_day', 'clock.as_of')
            ~ ' + cast(ceil((settings.horizon + 2) * 372 / settings.periods_per_year) as integer)'
        ) }} as day_offset
    from extent
    cross join clock
    cross join settings
),

days as (
    select
        first_day,
        first_day + day_offset as day
    from offsets
),

indexed as (
    select
        days.day,
        {{ attrition.period_index('days.day') }} as period_index,
        {{ attrition.period_index('days.first_day') }} as first_index,
        clock.as_of_period_index + settings.horizon as last_index
    from days
    cross join clock
    cross join settings
),

kept as (
    select
        day,
        period_index,
        period_index - first_index as position
    from indexed
    where period_index between first_index and last_index
)

select
    day,
    period_index,
    min(day) over (partition by period_index) as period,
    cast(floor(position / {{ periods_per_block }}) as integer) as block_index,
    cast(1 as bigint) << (position % {{ periods_per_block }}) as block_bit
from kept
