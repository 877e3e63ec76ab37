{{ config(enabled=attrition.is_on('churn'), materialized='view') }}

with repeated as (
    select * from {{ ref('attrition', 'repeated_events') }}
),

-- The earliest copy is kept, so a later row cannot replace it. Ties never depend on file order.
-- Each half names the activity itself: DuckDB would hold all rows of a CTE that both read.
numbered as (
    select
        activity.*,
        row_number() over (
            partition by activity.event_id
            order by
                activity.occurred_at asc,
                activity.customer_id asc nulls last,
                activity.segment asc,
                activity.revenue desc,
                {% for signal in attrition.signal_names() %}
                    activity.signal_{{ loop.index }} desc,
                {% endfor %}
                activity.order_id asc nulls last
        ) as copy_number
    from {{ ref('attrition', 'segmented_activity') }} as activity
    inner join repeated on activity.event_id = repeated.event_id
    union all
    select
        activity.*,
        1 as copy_number
    from {{ ref('attrition', 'segmented_activity') }} as activity
    left join repeated on activity.event_id = repeated.event_id
    where repeated.event_id is null
)

select
    segment,
    stored_id,
    customer_id,
    occurred_on,
    revenue,
    order_id,
    {% for signal in attrition.signal_names() %}
        signal_{{ loop.index }},
    {% endfor %}
    revenue < 0 as is_refund,
    case
        when is_after_as_of then 'after_as_of'
        when copy_number > 1 then 'duplicate'
        when stored_id is null then 'no_customer'
    end as set_aside_reason
from numbered
