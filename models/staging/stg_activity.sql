{{ config(enabled=attrition.is_on('churn')) }}

select
    segment,
    customer_id,
    occurred_at,
    occurred_on,
    period_index,
    revenue,
    is_refund,
    {% for signal in attrition.signal_names() %}
        signal_{{ loop.index }},
    {% endfor %}
    order_id
from {{ ref('attrition', 'reconciled_activity') }}
where outcome = 'used'
