{{ config(enabled=attrition.is_on('churn')) }}

select
    cast(null as integer) as signal_number,
    cast(null as string) as signal_name
where false
{% for name in attrition.signal_names() %}
    union all
    select
        {{ loop.index }} as signal_number,
        {{ attrition.text_literal(name) }} as signal_name
{% endfor %}
