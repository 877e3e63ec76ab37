{{ config(enabled=attrition.is_on('churn'), materialized='view') }}

{# Each way to write an interval, with its months and days. The first that fits is the one. #}
{% set units = [
    ('(semi|half) ?(annual|year)(ly)?', 6, 0),
    ('quarter(s|ly)?|q', 3, 0),
    ('year(s|ly)?|annual(ly)?|yrs?|y', 12, 0),
    ('month(s|ly)?|mos?|m', 1, 0),
    ('fortnight(s|ly)?|bi ?weekly', 0, 14),
    ('week(s|ly)?|wks?|w', 0, 7),
    ('days?|daily|d', 0, 1),
] %}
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
    {% for column in ['cycle_months', 'cycle_days'] %}
        {% set place = loop.index %}
        case
            when unit_count not between 1 and 1000 then null
            {% for unit in units %}
                {% set pattern = '(every |per |p)?[0-9]* ?(' ~ unit[0] ~ ')' %}
                when {{ attrition.matches_telling('written_interval', pattern) }}
                    then unit_count * {{ unit[place] }}
            {% endfor %}
        end as {{ column }}{{ ',' if not loop.last }}
    {% endfor %}
from counted
