{{ config(enabled=attrition.is_on('cohorts')) }}

with settings as (
    select * from {{ ref('attrition', 'settings') }}
),

clock as (
    select * from {{ ref('attrition', 'customer_clock') }}
),

periods as (
    select * from {{ ref('attrition', 'periods') }}
),

panel as (
    select
        cells.*,
        case when segments.is_subscription then cells.mrr else cells.revenue end as worth
    from {{ ref('attrition', 'cohorts__panel') }} as cells
    left join {{ ref('attrition', 'subscription_segments') }} as segments
        on cells.segment = segments.segment
),

visits as (
    select * from {{ ref('attrition', 'cohort_customer_periods') }}
    where is_active
),

-- Read from the latest age backwards, a visit adds its customer. They drop out again a year
-- before it, or where their previous visit takes over.
changes as (
    select
        segment,
        cohort_index,
        period_index,
        case when next_index is null then 1 else 0 end as on_or_after,
        1 as within_year
    from visits
    union all
    select
        visits.segment,
        visits.cohort_index,
        greatest(visits.previous_index, visits.period_index - settings.periods_per_year)
            as period_index,
        0 as on_or_after,
        -1 as within_year
    from visits
    cross join settings
),

cell_changes as (
    select
        segment,
        cohort_index,
        period_index,
        sum(on_or_after) as on_or_after,
        sum(within_year) as within_year
    from changes
    group by segment, cohort_index, period_index
),

counts as (
    select
        panel.segment,
        panel.cohort,
        panel.age,
        panel.period,
        panel.is_complete,
        panel.cohort_size,
        panel.is_opening_cohort,
        cast(clock.last_complete_period_index - periods.period_index + 1 as integer)
            as periods_followed,
        panel.active_customers as active_on,
        cast(sum(coalesce(cell_changes.on_or_after, 0)) over backwards as bigint)
            as active_on_or_after,
        case
            when
                not periods.is_partial_first
                and periods.period_index + settings.periods_per_year - 1
                <= clock.last_complete_period_index
                then cast(sum(coalesce(cell_changes.within_year, 0)) over backwards as bigint)
        end as active_within_year,
        panel.worth / max(case
            when panel.age = 0 and panel.worth > 0 and not periods.is_partial_first
                then panel.worth
        end) over (partition by panel.segment, panel.cohort) as revenue_retention
    from panel
    inner join periods on panel.period = periods.period
    left join cell_changes
        on
            panel.segment = cell_changes.segment
            and periods.period_index - panel.age = cell_changes.cohort_index
            and periods.period_index = cell_changes.period_index
    cross join clock
    cross join settings
    window backwards as (partition by panel.segment, panel.cohort order by panel.age desc)
)

select
    *,
    active_on / cohort_size as retention_on,
    active_on_or_after / cohort_size as retention_on_or_after,
    active_within_year / cohort_size as retention_within_year
from counts
order by segment, cohort, age
