{{ config(enabled=attrition.is_on('forecast')) }}

{% set given_months = ref('attrition', 'loaded_earlier_totals') %}

-- Revenue that is in no cohort: that of rows with no customer, and that from before the data.
with given as (
    select
        cast(month as date) - cast(day(month) - 1 as integer) as month_start,
        revenue
    from {{ given_months }}
    where revenue is not null
),

months as (
    select
        month_start,
        {{ attrition.days_between('month_start', attrition.add_months('month_start', 1)) }}
            as day_count,
        cast(sum(revenue) as double) as revenue
    from given
    group by month_start
),

-- A month is spread over its days, so that it can make weeks as well as quarters.
days as (
    select
        months.month_start,
        months.revenue / months.day_count as revenue,
        {{ attrition.integer_range(0, 'months.day_count - 1') }} as day_offset
    from months
    inner join {{ ref('attrition', 'customer_clock') }} as clock
        on months.month_start + cast(months.day_count - 1 as integer) <= clock.as_of
),

placed as (
    select
        days.revenue,
        days.month_start + days.day_offset as day,
        {{ attrition.period_index('(days.month_start + days.day_offset)') }} as period_index,
        -- The fewest days that a whole period has.
        case settings.grain when 'week' then 7 when 'month' then 28 when 'quarter' then 90 else 365
        end as whole_days
    from days
    cross join {{ ref('attrition', 'settings') }} as settings
)

select
    'earlier' as kind,
    cast(null as string) as segment,
    period_index,
    true as is_complete,
    {{ attrition.ordered_aggregate('sum', 'revenue', 'day') }} as revenue,
    cast(null as double) as anonymous_revenue
from placed
group by period_index
having count(*) >= min(whole_days)
{% if attrition.is_on('cohorts') %}
    union all
    -- Rows of a customer who never bought, or had not yet signed up, are in no cohort either.
    select
        'no_customer' as kind,
        activity.segment,
        periods.period_index,
        periods.is_complete,
        cast(sum(activity.revenue) as double) as revenue,
        cast(sum(case when activity.outcome = 'no_customer' then activity.revenue end) as double)
            as anonymous_revenue
    from {{ ref('attrition', 'reconciled_activity') }} as activity
    inner join {{ ref('attrition', 'calendar') }} as calendar on activity.occurred_on = calendar.day
    inner join {{ ref('attrition', 'periods') }} as periods
        on calendar.period_index = periods.period_index
    where
        activity.outcome in ('no_customer', 'refund_never_active', 'before_cohort')
        and activity.revenue != 0
    group by activity.segment, periods.period_index, periods.is_complete
{% endif %}
