{{ config(enabled=attrition.is_on('churn'), materialized='view') }}

with activity as (
    select * from {{ ref('attrition', 'segmented_activity') }}
),

-- The earliest copy is kept, so a later row cannot replace it. Ties never depend on file order.
numbered as (
    select
        *,
        row_number() over (
            partition by event_id
            order by
                occurred_at asc,
                customer_id asc nulls last,
                segment asc,
                revenue desc,
                {% for signal in attrition.signal_names() %}
                    signal_{{ loop.index }} desc,
                {% endfor %}
                order_id asc nulls last
        ) as copy_number
    from activity
    where event_id is not null
    union all
    select
        *,
        1 as copy_number
    from activity
    where event_id is null
)

select
    segment,
    customer_id,
    occurred_at,
    occurred_on,
    period_index,
    revenue,
    order_id,
    {% for signal in attrition.signal_names() %}
        signal_{{ loop.index }},
    {% endfor %}
    revenue < 0 as is_refund,
    case
        when is_after_as_of then 'after_as_of'
        when copy_number > 1 then 'duplicate'
        when customer_id is null then 'no_customer'
    end as set_aside_reason
from numbered
