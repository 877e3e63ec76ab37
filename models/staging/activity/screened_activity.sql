{# Many models read this. DuckDB runs the rules again faster than it stores their rows, unless they
   must sort every order's lines. #}
{% set is_cheap = target.type == 'duckdb' and attrition.activity_key('revenue_per') != 'order' %}
{{ config(enabled=attrition.is_on('churn'), materialized='view' if is_cheap else 'table') }}

select
    source_name,
    source_row,
    segment,
    stored_id,
    occurred_on,
    order_id,
    event_id,
    period_start,
    period_end,
    plan,
    subscription_id,
    has_amount,
    has_refunds,
    converted_amount as amount,
    converted_refund as refund,
    refunded_on,
    as_of,
    {% for signal in attrition.signal_names() %}
        total_signal_{{ loop.index }} as signal_{{ loop.index }},
    {% endfor %}
    {% for name in attrition.order_breakdowns() %}
        {{ 'occurred_at,' if loop.first }}
        breakdown_{{ loop.index }},
    {% endfor %}
    unread,
    unread_order,
    not_kept_for,
    case
        when is_after_as_of then 'after_as_of'
        when is_further_line then 'further_order_line'
        when not_kept_for is not null then 'not_kept'
        when is_copy then 'duplicate'
        when stored_id is null then 'no_customer'
        when
            period_end is not null and has_amount and converted_amount = 0
            {% for signal in attrition.signal_names() %}
                and total_signal_{{ loop.index }} = 0
            {% endfor %}
            and converted_refund is null then 'trial_or_free'
    end as set_aside_reason
from {{ ref('attrition', 'converted_activity') }}
