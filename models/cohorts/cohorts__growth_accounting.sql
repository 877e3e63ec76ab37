{{ config(enabled=attrition.is_on('cohorts')) }}

{% set kinds = ['opening', 'new', 'retained', 'resurrected'] %}

with periods as (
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
    select min(period_index) as period_index from observed
),

classed as (
    select
        customer_periods.*,
        case
            when not customer_periods.is_active then 'refunded'
            when customer_periods.previous_index = customer_periods.period_index - 1 then 'retained'
            when customer_periods.previous_index is not null then 'resurrected'
            when not sizes.is_opening_cohort and sizes.cohort_index >= data_start.period_index
                then 'new'
            -- Older than the data: what they did before it began is unknown.
            when customer_periods.period_index = data_start.period_index then 'opening'
            else 'resurrected'
        end as kind,
        customer_periods.is_active
        and coalesce(customer_periods.next_index > customer_periods.period_index + 1, true)
            as is_absent_next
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
        count(case when classed.is_active then 1 end) as active_customers,
        {% for kind in kinds %}
            count(case when classed.kind = '{{ kind }}' then 1 end) as {{ kind }}_customers,
        {% endfor %}
        count(case when classed.is_absent_next then 1 end) as absent_next,
        sum(coalesce(classed.revenue, 0)) as revenue,
        {% for kind in ['opening', 'new', 'resurrected', 'refunded'] %}
            sum(case when classed.kind = '{{ kind }}' then classed.revenue else 0 end)
                as {{ kind }}_revenue,
        {% endfor %}
        {% for name, amount in {
            'retained': 'least(classed.revenue, classed.previous_revenue)',
            'expansion': 'greatest(classed.revenue - classed.previous_revenue, 0)',
            'contraction': 'greatest(classed.previous_revenue - classed.revenue, 0)',
        }.items() %}
            sum(case when classed.kind = 'retained' then {{ amount }} else 0 end)
                as {{ name }}_revenue,
        {% endfor %}
        sum(case when classed.is_absent_next then classed.revenue else 0 end) as revenue_absent_next
    from observed
    left join classed
        on observed.segment = classed.segment and observed.period_index = classed.period_index
    group by observed.segment, observed.period, observed.is_complete
),

-- Nobody has lapsed or spent less until the period is over.
losses as (
    select
        *,
        case when is_complete then lag(absent_next) over by_period end as lapsed_customers,
        case when is_complete then lag(revenue_absent_next) over by_period end as lapsed_revenue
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
    retained_customers / nullif(retained_customers + lapsed_customers, 0) as retention_rate,
    (new_customers + resurrected_customers) / nullif(lapsed_customers, 0) as quick_ratio,
    cast(revenue as double) as revenue,
    {% for kind in kinds + ['expansion', 'refunded'] %}
        cast({{ kind }}_revenue as double) as {{ kind }}_revenue,
    {% endfor %}
    cast(case when is_complete then contraction_revenue end as double) as contraction_revenue,
    cast(lapsed_revenue as double) as lapsed_revenue
from losses
order by segment, period
