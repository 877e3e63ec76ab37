with settings as (
    select * from {{ ref('attrition', 'settings') }}
)

select
    {{ attrition.is_demo() }} as is_demo,
    {% for domain, clock, column in [
        ('churn', 'customer_clock', 'as_of'), ('audit', 'audit_clock', 'audit_as_of')
    ] %}
        {% if attrition.is_on(domain) or (domain == 'churn' and attrition.is_on('forecast')) %}
            (select clock.as_of from {{ ref('attrition', clock) }} as clock) as {{ column }},
        {% else %}
            cast(null as date) as {{ column }},
        {% endif %}
    {% endfor %}
    grain,
    horizon,
    timezone,
    {% if attrition.is_on('churn') %}
        coalesce(
            currency,
            (select max(days.currency) from {{ ref('attrition', 'currency_days') }} as days),
            case when {{ attrition.is_demo() }} then 'USD' end
        ) as currency,
    {% else %}
        currency,
    {% endif %}
    cast(nullif({{ attrition.text_literal(attrition.only_domain()) }}, '') as string) as only_part
from settings
