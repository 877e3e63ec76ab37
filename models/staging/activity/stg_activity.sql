{{ config(enabled=attrition.is_on('churn'), materialized='view') }}

{% if attrition.is_on('cohorts') %}
-- Every fit descends from here, so a wrong plan or file of spend stops the build first.
-- depends_on: {{ ref('attrition', 'plan_arrivals') }}
-- depends_on: {{ ref('attrition', 'plan_spend') }}
{% endif %}
select
    activity.segment,
    activity.customer_id,
    activity.occurred_on,
    activity.cohort_index,
    calendar.period_index,
    activity.revenue,
    activity.is_refund,
    {% for signal in attrition.signal_names() %}
        activity.signal_{{ loop.index }},
    {% endfor %}
    activity.order_id
from {{ ref('attrition', 'reconciled_activity') }} as activity
inner join {{ ref('attrition', 'calendar') }} as calendar on activity.occurred_on = calendar.day
-- Every used row has a cohort. Saying so lets the engine make the join to customers an inner one.
where activity.outcome = 'used' and activity.cohort_index is not null
