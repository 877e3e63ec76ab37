{{ config(enabled=attrition.is_on('churn')) }}

{% set route_weeks = attrition.churn_route_weeks() %}
{% set measures = attrition.churn_measures() %}

with customers as (
    select * from {{ ref('attrition', 'churn_warnings') }}
),

windows as (
    select * from {{ ref('attrition', 'churn_change_windows') }}
    where is_learnt_from
),

activity_weeks as (
    select * from {{ ref('attrition', 'churn_activity_weeks') }}
),

clock as (
    select * from {{ ref('attrition', 'customer_clock') }}
),

-- Twice the weeks that routes describe, so that a fade can be seen against what came before.
lags as (
    select {{ attrition.integer_range(1, 2 * route_weeks) }} as weeks_before
),

customer_weeks as (
    select
        customers.customer_key,
        customers.segment,
        customers.route,
        customers.basis,
        min(customers.is_lost) over (partition by customers.segment) as is_lost_only,
        lags.weeks_before,
        windows.last_present_week + 1 - lags.weeks_before as week
    from customers
    inner join windows on customers.customer_key = windows.customer_key
    cross join lags
    where windows.last_present_week + 1 - lags.weeks_before >= windows.first_route_week
),

totals as (
    select
        customer_weeks.segment,
        customer_weeks.route,
        customer_weeks.basis,
        customer_weeks.weeks_before,
        customer_weeks.is_lost_only,
        {% for measure in measures %}
            coalesce(sum(activity_weeks.{{ measure }}), 0) as {{ measure }},
        {% endfor %}
        count(*) as customers
    from customer_weeks
    left join activity_weeks
        on
            customer_weeks.customer_key = activity_weeks.customer_key
            and customer_weeks.week = activity_weeks.week
    group by 1, 2, 3, 4, 5
)

{% for measure, name in measures.items() %}
    select
        totals.segment,
        totals.route,
        totals.basis,
        {{ attrition.churn_endpoint('totals.basis') }}
            as measured_back_from,
        {{ attrition.text_literal(name) }} as measure,
        totals.weeks_before,
        totals.customers,
        cast(totals.{{ measure }} as double) / totals.customers as weekly_mean,
        totals.is_lost_only
    from totals
    {{ 'cross join clock where clock.has_revenue' if measure == 'spend' }}
    {{ 'union all' if not loop.last }}
{% endfor %}
order by 1, 2, 5, 6
