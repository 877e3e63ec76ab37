{{ config(enabled=attrition.is_on('churn'), materialized='view') }}

{% set written = 'subscriptions.' ~ adapter.quote('interval') %}

with counted as (
    select
        subscriptions.*,
        {{ written }} as written_interval,
        cast(
            coalesce(subscriptions.interval_count, 1)
            * coalesce(try_cast(regexp_extract({{ written }}, '[0-9]+', 0) as integer), 1)
            as integer
        ) as unit_count
    from {{ ref('attrition', 'kept_subscriptions') }} as subscriptions
)

select
    *,
    {{ attrition.cycle_length('written_interval', 'unit_count', 'cycle_months') }} as cycle_months,
    {{ attrition.cycle_length('written_interval', 'unit_count', 'cycle_days') }} as cycle_days
from counted
