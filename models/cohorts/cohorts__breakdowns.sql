{{ config(enabled=attrition.is_on('cohorts')) }}

{% set same_group = 'segment, breakdown, group_name' %}
{% set so_far = '(partition by ' ~ same_group ~ ', cohort order by age)' %}

with settings as (
    select * from {{ ref('attrition', 'settings') }}
),

running as (
    select
        *,
        {{ attrition.exact_sum('revenue', so_far) }} as revenue_so_far,
        {{ attrition.exact_sum('added_squares', so_far) }} as squares_so_far
    from {{ ref('attrition', 'breakdown_cells') }}
),

ages as (
    select
        {{ same_group }},
        age,
        sum(customers) as customers_at_age,
        sum(case when is_forecast then 0 else customers end) as customers_followed,
        {% for name, amount in {
            'observed_revenue': 'case when not is_forecast then revenue_so_far end',
            'observed_squares': 'case when not is_forecast then squares_so_far end',
            'revenue_with_forecast': 'revenue_so_far',
            'forecast_revenue': 'case when is_forecast then revenue end',
        }.items() %}
            {{ attrition.exact_sum(amount) }} as {{ name }},
        {% endfor %}
        sum(active_customers) as active_customers
    from running
    group by {{ same_group }}, age
),

means as (
    select
        *,
        max(customers_at_age) over whole_group as customers,
        {{ attrition.exact_sum('forecast_revenue', 'whole_group') }} as group_forecast,
        observed_revenue / nullif(customers_followed, 0) as value,
        {{ attrition.z_95() }} * sqrt(
            greatest(
                observed_squares - observed_revenue * observed_revenue
                / nullif(customers_followed, 0),
                0
            )
            / nullif(cast(customers_followed as double) * (customers_followed - 1), 0)
        ) as reach
    from ages
    window whole_group as (partition by {{ same_group }})
)

select
    means.segment,
    means.breakdown,
    means.group_name,
    means.age,
    cast(means.customers as bigint) as customers,
    cast(means.customers_followed as bigint) as customers_followed,
    means.active_customers / nullif(means.customers_followed, 0) as retention,
    {% for side in ['lower', 'upper'] %}
        {{ attrition.wilson_bound(side, 'means.active_customers', 'means.customers_followed') }}
            as retention_{{ side }},
    {% endfor %}
    means.value,
    -- A few large customers skew a mean, so where it can be, the interval is even in ratios.
    {% for side, sign in {'lower': '-', 'upper': '+'}.items() %}
        case
            when means.value > means.reach / 2
                then means.value * exp({{ sign }}means.reach / nullif(means.value, 0))
            else means.value {{ sign }} means.reach
        end as value_{{ side }},
    {% endfor %}
    case
        when means.customers_at_age = means.customers
            then means.revenue_with_forecast / means.customers
    end as value_with_forecast,
    max(case when means.age = settings.periods_per_year - 1 then means.value end)
        over (partition by means.segment, means.breakdown, means.group_name) as first_year_value,
    means.group_forecast / means.customers as forecast_value
from means
cross join settings
where means.age <= settings.periods_per_year
order by means.segment asc, means.breakdown asc, customers desc, means.group_name asc, means.age asc
