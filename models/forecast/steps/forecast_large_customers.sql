{{ config(enabled=attrition.is_on('forecast'), materialized='view') }}

{# Below any share at which the fit treats a customer or an order on its own. #}
{% set large_share = 0.1 %}

-- Each period's revenue from every customer who has been a large part of their segment in one.
{% if attrition.is_on('cohorts') %}
    {% set customer_periods = ref('attrition', 'cohort_customer_periods') %}
    with turnover as (
        select
            segment,
            period_index,
            sum(abs(revenue)) as revenue
        from {{ customer_periods }}
        group by segment, period_index
    ),

    large as (
        select
            amounts.segment,
            amounts.customer_id,
            min(amounts.period_index) as large_since
        from {{ customer_periods }} as amounts
        inner join turnover
            on amounts.segment = turnover.segment and amounts.period_index = turnover.period_index
        where abs(amounts.revenue) > {{ large_share }} * turnover.revenue
        group by amounts.segment, amounts.customer_id
    )

    select
        large.segment,
        large.customer_id,
        large.large_since,
        amounts.cohort_index,
        amounts.period_index,
        cast(sum(amounts.revenue) as double) as revenue
    from {{ customer_periods }} as amounts
    inner join large on amounts.segment = large.segment and amounts.customer_id = large.customer_id
    group by
        large.segment, large.customer_id, large.large_since,
        amounts.cohort_index, amounts.period_index
{% else %}
    select cast(null as string) as segment where false
{% endif %}
