{# A query: the share of net revenue so far with no customer, by segment. Null is the company. #}
{% macro shares_without_customer() -%}
    select
        segment,
        cast(sum(anonymous) as double) / nullif(cast(sum(amount) as double), 0) as share
    from (
        select
            segment,
            cast(value as decimal(38, 6)) as amount,
            cast(0 as decimal(38, 6)) as anonymous
        from {{ ref('attrition', 'cohort_cells') }}
        where metric = 'revenue' and cohort_size is not null
        union all
        select
            segment,
            cast(revenue as decimal(38, 6)) as amount,
            cast(coalesce(anonymous_revenue, 0) as decimal(38, 6)) as anonymous
        from {{ ref('attrition', 'forecast_other_revenue') }}
        where kind = 'no_customer'
    ) as amounts
    group by rollup (segment)
{%- endmacro %}
