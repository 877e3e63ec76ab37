{{ config(enabled=attrition.is_on('cohorts'), materialized='view') }}

select
    activity.segment,
    activity.customer_id,
    {% for _ in attrition.signal_names() %}
        cast(sum(activity.signal_{{ loop.index }}) as double) as signal_{{ loop.index }},
    {% endfor %}
    activity.occurred_on
from {{ ref('attrition', 'stg_activity') }} as activity
inner join {{ ref('attrition', 'subscriber_spells') }} as spells
    on activity.segment = spells.segment and activity.customer_id = spells.customer_id
where spells.is_latest and {{ attrition.is_usage() }}
group by activity.segment, activity.customer_id, activity.occurred_on
