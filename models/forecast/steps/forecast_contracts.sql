{{ config(enabled=attrition.is_on('forecast'), materialized='view') }}

{% if attrition.is_on('cohorts') %}
    select
        segment,
        metric,
        origin_index,
        horizon,
        cohort_index,
        forecast,
        variance,
        running_variance
    from {{ ref('attrition', 'subscription_fit') }}
    where kind = 'contract'
{% else %}
    select '' as segment
    where false
{% endif %}
