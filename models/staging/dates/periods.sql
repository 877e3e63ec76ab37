{{ config(enabled=attrition.is_on('periods')) }}

with calendar as (
    select * from {{ ref('attrition', 'calendar') }}
),

clock as (
    select * from {{ ref('attrition', 'customer_clock') }}
)

select
    calendar.period_index,
    calendar.period,
    max(calendar.day) as period_end,
    max(calendar.block_index) as block_index,
    max(calendar.block_bit) as block_bit,
    calendar.period_index <= clock.last_complete_period_index as is_complete
from calendar
cross join clock
group by calendar.period_index, calendar.period, clock.last_complete_period_index
