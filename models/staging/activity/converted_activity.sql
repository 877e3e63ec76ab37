{{ config(enabled=attrition.is_on('churn'), materialized='view') }}

{% set is_minor = attrition.activity_key('minor_units') %}
{% set settings = ref('attrition', 'settings') %}

with rated as (
    select
        activity.*,
        {% if is_minor %}
            {{ attrition.minor_unit('coalesce(activity.currency, settings.currency)') }} as unit,
        {% else %}
            cast(null as decimal(4, 3)) as unit,
        {% endif %}
        days.rate
    from {{ ref('attrition', 'totalled_activity') }} as activity
    {% if is_minor %}
        cross join {{ settings }} as settings
    {% endif %}
    left join {{ ref('attrition', 'currency_days') }} as days
        on activity.currency = days.currency and activity.occurred_on = days.occurred_on
)

-- A refund is converted at its order's rate, so that a full one leaves nothing.
select
    {% for name, column in {'amount': 'amount', 'refund': 'total_refund'}.items() %}
        case
            when unit is null and (currency is null or rate is null) then {{ column }}
            else cast(
                cast({{ column }} * coalesce(unit, 1) as decimal(28, 8)) * coalesce(rate, 1)
                as decimal(28, 8)
            )
        end as converted_{{ name }},
    {% endfor %}
    *
from rated
