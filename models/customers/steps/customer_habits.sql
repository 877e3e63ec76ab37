{{ config(enabled=attrition.is_on('churn')) }}

{% set quarter = attrition.churn_horizon() %}
{# An order is a one-off beyond this many times the customer's others, if it is also beyond nearly
   every customer's mean order. Python's copy is in attrition.customers.baseline. #}
{% set one_off_multiple = 5 %}
{% set one_off_quantile = 0.99 %}

with origins as (
    {{ attrition.churn_origins() }}
),

days as (
    select
        days.*,
        origins.origin,
        origins.origin - days.week as weeks_back
    from {{ ref('attrition', 'customer_days') }} as days
    inner join origins on days.week < origins.origin
),

{% set periods = {
    'recent': 'weeks_back <= ' ~ quarter,
    'earlier': 'weeks_back between ' ~ (quarter + 1) ~ ' and ' ~ 5 * quarter,
    'year_ago': 'weeks_back between ' ~ (4 * quarter + 1) ~ ' and ' ~ 5 * quarter,
} %}
totals as (
    select
        customer_key,
        origin,
        {% for name, condition in periods.items() %}
            count(case when is_active and {{ condition }} then 1 end) as {{ name }}_active_days,
            cast(sum(case when {{ condition }} then spend else 0 end) as double)
                as {{ name }}_spend,
        {% endfor %}
        count(case when spend > 0 and {{ periods.earlier }} then 1 end) as earlier_order_days,
        cast(max(case when {{ periods.earlier }} then spend else 0 end) as double)
            as earlier_largest,
        count(case when is_active then 1 end) as active_days,
        count(case when {{ attrition.starts_active_week() }} then 1 end) as active_weeks,
        count(case when spend > 0 then 1 end) as order_days,
        min(case when is_active then day end) as first_active_day,
        max(case when is_active then day end) as last_active_day,
        cast(sum(cast(gap_days as bigint) * gap_days) as double) as squared_gaps,
        percentile_cont(0.5) within group (order by gap_days) as median_gap_days,
        cast(sum(spend) as double) as spend
    from days
    group by customer_key, origin
),

last_years as (
    select
        totals.customer_key,
        totals.origin,
        count(case when days.is_active then 1 end) as active_days,
        cast(sum(days.revenue) as double) as revenue,
        cast(sum(
            case when days.week >= totals.origin - {{ 4 * quarter }} then days.revenue end
        ) as double) as revenue_in_last_year,
        cast(sum(days.spend) as double) as spend,
        cast(max(days.spend) as double) as largest
    from totals
    inner join {{ ref('attrition', 'customer_days') }} as days
        on
            totals.customer_key = days.customer_key
            and totals.origin > days.week
            and totals.last_active_day - {{ 4 * 7 * quarter }} < days.day
    group by totals.customer_key, totals.origin
),

large_orders as (
    select
        origin,
        percentile_cont({{ one_off_quantile }}) within group (
            order by spend / nullif(order_days, 0)
        ) as large_order
    from totals
    group by origin
),

limits as (
    select
        totals.*,
        last_years.active_days as yearly_active_days,
        last_years.revenue as yearly_revenue,
        coalesce(last_years.revenue_in_last_year, 0) as revenue_in_last_year,
        last_years.spend as yearly_spend,
        last_years.largest as yearly_largest,
        greatest(
            {{ one_off_multiple }} * (totals.spend - last_years.largest)
            / greatest(totals.order_days - 1, 1),
            coalesce(large_orders.large_order, 0)
        ) as largest_usual_order
    from totals
    inner join last_years
        on totals.customer_key = last_years.customer_key and totals.origin = last_years.origin
    inner join large_orders on totals.origin = large_orders.origin
),

tamed as (
    select
        *,
        greatest(
            least(yearly_revenue, yearly_spend - greatest(yearly_largest - largest_usual_order, 0)),
            0
        ) as tamed_revenue
    from limits
)

select
    customer_key,
    origin,
    active_days,
    active_weeks,
    order_days,
    7 * origin - last_active_day as silent_days,
    cast(last_active_day - first_active_day as double) / nullif(active_days - 1, 0)
        as usual_gap_days,
    median_gap_days,
    -- The gaps' variance over their squared mean: 0 for clockwork, and 1 for pure chance.
    squared_gaps * (active_days - 1)
    / nullif(power(last_active_day - first_active_day, 2), 0) - 1 as irregularity,
    recent_active_days,
    earlier_active_days,
    year_ago_active_days,
    earlier_order_days,
    recent_spend,
    earlier_spend - greatest(earlier_largest - largest_usual_order, 0) as earlier_spend,
    year_ago_spend,
    yearly_active_days,
    yearly_revenue,
    tamed_revenue < yearly_revenue / 2 as has_one_off,
    -- The year to their last activity and the last year count equally, so a silence fades it.
    (tamed_revenue + greatest(least(revenue_in_last_year, tamed_revenue), 0)) / 2
        as usual_yearly_revenue
from tamed
