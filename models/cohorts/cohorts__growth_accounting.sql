{{ config(enabled=attrition.is_on('cohorts')) }}

{% set kinds = ['opening', 'new', 'retained', 'resurrected'] %}

with clock as (
    select * from {{ ref('attrition', 'customer_clock') }}
),

periods as (
    select * from {{ ref('attrition', 'periods') }}
),

sizes as (
    select * from {{ ref('attrition', 'cohort_sizes') }}
),

customer_periods as (
    select * from {{ ref('attrition', 'cohort_customer_periods') }}
),

observed as (
    select
        panel.segment,
        panel.period,
        panel.is_complete,
        periods.period_index
    from {{ ref('attrition', 'cohorts__panel') }} as panel
    inner join periods on panel.period = periods.period
    group by panel.segment, panel.period, panel.is_complete, periods.period_index
),

data_start as (
    select
        periods.period_index,
        periods.is_partial_first,
        -- Whoever started before this day is older than the data.
        case when periods.is_partial_first then clock.first_activity_on else periods.period end
            as covered_from,
        -- By this day, everyone who is billed monthly has had a turn.
        {{ attrition.add_months('clock.first_activity_on', 1) }} as month_later
    from periods
    inner join clock on clock.first_activity_on between periods.period and periods.period_end
),

classed as (
    select
        customer_periods.*,
        case
            when not customer_periods.is_active then 'refunded'
            when customer_periods.previous_index = customer_periods.period_index - 1 then 'retained'
            when customer_periods.previous_index is not null then 'resurrected'
            when
                not sizes.is_opening_cohort
                and customer_periods.started_on >= data_start.covered_from
                then 'new'
            -- Older than the data: what they did before it began is unknown.
            when
                customer_periods.period_index in (data_start.period_index, sizes.cohort_index)
                or customer_periods.first_active_on < data_start.month_later
                then 'opening'
            else 'resurrected'
        end as kind,
        customer_periods.is_active
        and coalesce(customer_periods.next_index > customer_periods.period_index + 1, true)
            as is_absent_next,
        -- A subscriber may pay in a period and be gone by its end, or the other way about.
        customer_periods.is_recurring and customer_periods.revenue = 0 as has_left,
        customer_periods.is_recurring and customer_periods.previous_revenue = 0 as had_left
    from customer_periods
    inner join sizes
        on
            customer_periods.segment = sizes.segment
            and customer_periods.cohort_index = sizes.cohort_index
    cross join data_start
),

movements as (
    select
        observed.segment,
        observed.period,
        observed.is_complete,
        data_start.is_partial_first
        and observed.period_index = data_start.period_index + 1 as follows_partial,
        bool_or(classed.is_recurring) as is_recurring,
        count(case when classed.is_active then 1 end) as active_customers,
        {% for kind in kinds %}
            count(case when classed.kind = '{{ kind }}' then 1 end) as {{ kind }}_customers,
        {% endfor %}
        count(case when classed.is_absent_next then 1 end) as absent_next,
        sum(coalesce(classed.revenue, 0)) as revenue,
        {% for kind in ['opening', 'new', 'refunded'] %}
            sum(case when classed.kind = '{{ kind }}' then classed.revenue else 0 end)
                as {{ kind }}_revenue,
        {% endfor %}
        sum(case
            when classed.kind = 'resurrected' or classed.had_left then classed.revenue else 0
        end) as resurrected_revenue,
        {% for name, amount in {
            'retained': 'least(classed.revenue, classed.previous_revenue)',
            'expansion': 'greatest(classed.revenue - classed.previous_revenue, 0)',
            'contraction': 'greatest(classed.previous_revenue - classed.revenue, 0)',
        }.items() %}
            sum(case
                when classed.kind = 'retained' and not (classed.has_left or classed.had_left)
                    then {{ amount }}
                else 0
            end) as {{ name }}_revenue,
        {% endfor %}
        sum(case
            when classed.kind = 'retained' and classed.has_left then classed.previous_revenue else 0
        end) as revenue_left,
        sum(case when classed.is_absent_next then classed.revenue else 0 end) as revenue_absent_next
    from observed
    cross join data_start
    left join classed
        on observed.segment = classed.segment and observed.period_index = classed.period_index
    group by
        observed.segment, observed.period, observed.period_index, observed.is_complete,
        data_start.period_index, data_start.is_partial_first
),

-- Nobody has lapsed or spent less until the period is over.
losses as (
    select
        *,
        case when is_complete then lag(absent_next) over by_period end as lapsed_customers,
        case when is_complete then revenue_left + lag(revenue_absent_next) over by_period end
            as lapsed_revenue
    from movements
    window by_period as (partition by segment order by period)
)

select
    segment,
    period,
    is_complete,
    active_customers,
    {% for kind in kinds %}
        {{ kind }}_customers,
    {% endfor %}
    lapsed_customers,
    case
        when not follows_partial
            then retained_customers / nullif(retained_customers + lapsed_customers, 0)
    end as retention_rate,
    -- In an opening cohort, the new customers cannot be told from the old.
    case
        when not follows_partial and opening_customers <= new_customers
            then (new_customers + resurrected_customers) / nullif(lapsed_customers, 0)
    end as quick_ratio,
    cast(revenue as double) as revenue,
    -- A rise on part of a period is no expansion: the rest of that period is unknown.
    cast(opening_revenue + case when follows_partial then expansion_revenue else 0 end as double)
        as opening_revenue,
    {% for kind in ['new', 'retained', 'resurrected'] %}
        cast({{ kind }}_revenue as double) as {{ kind }}_revenue,
    {% endfor %}
    cast(case when follows_partial then 0 else expansion_revenue end as double)
        as expansion_revenue,
    cast(refunded_revenue as double) as refunded_revenue,
    cast(case when is_complete then contraction_revenue end as double) as contraction_revenue,
    cast(lapsed_revenue as double) as lapsed_revenue,
    {{ attrition.revenue_basis('bool_or(is_recurring) over (partition by segment)') }}
        as revenue_basis
from losses
order by segment, period
