{{ config(enabled=attrition.is_on('cohorts')) }}

with settings as (
    select * from {{ ref('attrition', 'settings') }}
),

periods as (
    select * from {{ ref('attrition', 'periods') }}
    where is_complete
),

customer_periods as (
    select * from {{ ref('attrition', 'cohort_customer_periods') }}
),

lookbacks as (
    select 1 as lookback_periods
    union distinct
    select periods_per_year as lookback_periods from settings
),

bases as (
    select
        customer_periods.segment,
        customer_periods.customer_id,
        customer_periods.revenue,
        customer_periods.is_recurring,
        lookbacks.lookback_periods,
        customer_periods.period_index + lookbacks.lookback_periods as later_index
    from customer_periods
    inner join periods on customer_periods.period_index = periods.period_index
    cross join lookbacks
    where customer_periods.revenue > 0
),

totals as (
    select
        bases.segment,
        periods.period,
        bases.lookback_periods,
        {{ attrition.revenue_basis('bool_or(bases.is_recurring)') }} as revenue_basis,
        count(*) as base_customers,
        cast(sum(bases.revenue) as double) as base_revenue,
        -- A refund of an earlier period cannot make a customer worth less than one who left.
        cast(sum(greatest(coalesce(later.revenue, 0), 0)) as double) as revenue,
        cast(sum(least(greatest(coalesce(later.revenue, 0), 0), bases.revenue)) as double)
            as capped_revenue
    from bases
    inner join periods on bases.later_index = periods.period_index
    left join customer_periods as later
        on
            bases.segment = later.segment
            and bases.customer_id = later.customer_id
            and bases.later_index = later.period_index
    group by bases.segment, periods.period, bases.lookback_periods
)

select
    *,
    revenue / base_revenue as net_revenue_retention,
    capped_revenue / base_revenue as gross_revenue_retention
from totals
order by segment, lookback_periods, period
