{{ config(enabled=attrition.is_on('churn')) }}

{% set year = 4 * attrition.churn_horizon() %}
{# Three years even out a good or a bad one. #}
{% set years_compared = 3 %}
{# Businesses differ in what they keep about as much as samples of this many customers do. #}
{% set half_trusted_customers = 20 %}

-- An order counts once for each of the 52 weeks before it in which its customer was already known.
-- So both sums are of the same customers, and neither holds the order that brought one in.
with days as (
    select
        spells.segment,
        spells.customer_key,
        spells.first_seen_week,
        days.week,
        days.revenue,
        days.week - spells.first_seen_week as age
    from {{ ref('attrition', 'customer_days') }} as days
    inner join {{ ref('attrition', 'churn_spells') }} as spells
        on days.customer_key = spells.customer_key
    where spells.first_seen_week < {{ -year }}
),

customers as (
    select
        segment,
        customer_key,
        {% for name, lag in {'first_year': 0, 'second_year': year}.items() %}
            {% set weeks = (lag - year * (years_compared + 1)) ~ ' and ' ~ (lag - year - 1) %}
            {% set weight = 'least(greatest(age - ' ~ lag ~ ', 0), ' ~ year ~ ')' %}
            greatest(cast(
                sum(case when week between {{ weeks }} then revenue * {{ weight }} else 0 end)
                as double
            ), 0) as {{ name }},
        {% endfor %}
        min(first_seen_week) as first_seen_week
    from days
    group by segment, customer_key
),

sums as (
    select
        segment,
        {% for name, value in {
            'first_year': 'first_year',
            'second_year': 'second_year',
            'squares': 'power(first_year + second_year, 2)',
        }.items() %}
            {{ attrition.ordered_aggregate('sum', value, 'customer_key') }} as {{ name }},
        {% endfor %}
        least(-min(first_seen_week) - {{ year }}, {{ year }}) / {{ year }} as share_of_year_compared
    from customers
    group by rollup(segment)
)

-- A few large customers count as few (Kish, 1965, Survey Sampling, on the effective sample size).
select
    segment,
    second_year / nullif(first_year, 0) as retention,
    share_of_year_compared
    / (1 + {{ half_trusted_customers }} * squares / nullif(power(first_year + second_year, 2), 0))
        as trust
from sums
where first_year > 0
