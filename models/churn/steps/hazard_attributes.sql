{{ config(enabled=attrition.is_on('churn'), materialized='view') }}

select
    segment,
    customer_id,
    attribute,
    attribute_value,
    attribute_number
from {{ ref('attrition', 'stg_attributes') }}
{% for name, column in {'first plan': 'first_plan', 'billed': 'first_billing_interval'}.items() %}
    union all
    select
        spells.segment,
        spells.customer_id,
        '{{ name }}' as attribute,
        spells.{{ column }} as attribute_value,
        null as attribute_number
    from {{ ref('attrition', 'subscriber_spells') }} as spells
    inner join {{ ref('attrition', 'subscription_segments') }} as segments
        on spells.segment = segments.segment and segments.is_subscription
    where
        not spells.is_return
        and {{ name not in attrition.listed_columns('customers', 'attributes') }}
        {{ 'and spells.first_plan != spells.first_billing_interval' if loop.first }}
{% endfor %}
