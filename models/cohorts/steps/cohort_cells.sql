{{ config(enabled=attrition.is_on('forecast')) }}

{% set panel_metrics = [
    'active_customers', 'paying_customers', 'orders', 'revenue', 'conversion_rate', 'revenue_per_payer',
    'mrr',
] %}

with periods as (
    select * from {{ ref('attrition', 'periods') }}
),

cells as (
    {% if attrition.is_on('triangle') %}
        select
            segment,
            metric,
            cohort,
            age,
            cast(amount as double) as value,
            false as is_opening_cohort,
            cast(null as bigint) as cohort_size
        from {{ ref('attrition', 'screened_cohorts') }}
        where outcome = 'used'
    {% else %}
        {% for metric in panel_metrics %}
            select
                segment,
                '{{ metric }}' as metric,
                cohort,
                age,
                cast({{ metric }} as double) as value,
                is_opening_cohort,
                cohort_size
            from {{ ref('attrition', 'cohorts__panel') }}
            where {{ metric }} is not null
            {{ 'union all' if not loop.last }}
        {% endfor %}
    {% endif %}
)

select
    cells.segment,
    cells.metric,
    cells.cohort,
    births.period_index as cohort_index,
    cells.age,
    periods.period,
    periods.period_index,
    cells.value,
    periods.is_complete,
    cells.is_opening_cohort,
    cells.cohort_size
from cells
inner join periods as births on cells.cohort = births.period
inner join periods on births.period_index + cells.age = periods.period_index
order by cells.segment, cells.metric, cells.cohort, cells.age
