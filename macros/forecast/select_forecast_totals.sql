{# The forecast of each period, for each segment or else for the company. #}
{% macro select_forecast_totals(by_segment) -%}
    {%- set names = 'metric origin_index horizon existing_cohorts new_cohorts without_customer '
        ~ 'forecast lower_bound upper_bound new_customers' -%}
    with fit as (
        select * from {{ ref('attrition', 'forecast_fit') }}
    ),

    totals as (
        select
            {% for name in names.split() %}fit.total.{{ name }}, {% endfor %}
            fit.segment
        from fit
        where fit.kind = 'total' and fit.segment is {{ 'not' if by_segment }} null
    ),

    shares as ({{ attrition.shares_without_customer() }})

    select
        {{ 'totals.segment,' if by_segment }}
        totals.metric,
        periods.period,
        totals.horizon,
        totals.existing_cohorts,
        totals.new_cohorts,
        totals.forecast,
        totals.lower_bound as lower,
        totals.upper_bound as upper,
        case when totals.metric in ('revenue', 'total_revenue') then shares.share end
            as share_without_customer,
        case when totals.metric = 'total_revenue' then totals.without_customer end
            as without_customer,
        totals.new_customers
    from totals
    left join {{ ref('attrition', 'periods') }} as periods
        on totals.origin_index + totals.horizon = periods.period_index
    left join shares on totals.segment is not distinct from shares.segment
    order by totals.segment, totals.metric, totals.horizon
{%- endmacro %}
