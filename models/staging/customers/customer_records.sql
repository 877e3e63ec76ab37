{{ config(enabled=attrition.is_on('churn'), post_hook="{{ attrition.stop_on_problem() }}") }}

{% set attributes = attrition.listed_columns('customers', 'attributes') %}

with clock as (
    select * from {{ ref('attrition', 'customer_clock') }}
),

customers as (
    select * from {{ ref('attrition', 'loaded_customers') }}
),

known_rows as (
    select
        customers.source_name,
        customers.source_row,
        customers.segment,
        {{ attrition.email_in_lower_case('customers.customer_id') }} as customer_id,
        customers.churn_reason,
        customers.monthly_revenue,
        case when clock.has_tenures then customers.tenure end as tenure,
        case when clock.has_tenures then customers.churned end as has_churned,
        clock.has_tenures,
        {% for attribute in attributes %}
            customers.attribute_{{ loop.index }},
        {% endfor %}
        case when not clock.has_tenures then cast(customers.signed_up_at as date) end
            as signed_up_on,
        case
            when cast(customers.churned_at as date) <= clock.as_of
                then cast(customers.churned_at as date)
        end as churned_on
    from customers
    cross join clock
    where
        customers.customer_id is not null
        and coalesce(cast(customers.signed_up_at as date) <= clock.as_of, true)
),

marked as (
    select
        *,
        churned_on = min(churned_on) over (partition by segment, customer_id) as is_first_churn
    from known_rows
),

merged as (
    select
        segment,
        customer_id,
        count(*) as row_count,
        min(signed_up_on) as signed_up_on,
        min(churned_on) as churned_on,
        min(case when is_first_churn or has_churned then churn_reason end) as churn_reason,
        min(monthly_revenue) as monthly_revenue,
        min(tenure) as tenure,
        bool_or(has_churned) as has_churned,
        bool_or(has_tenures) as has_tenures,
        {% for attribute in attributes %}
            min(nullif(attribute_{{ loop.index }}, '')) as attribute_{{ loop.index }},
        {% endfor %}
        min(source_row) as first_row,
        max(source_row) as last_row,
        min(source_name) as source_name,
        case
            when min(signed_up_on) != max(signed_up_on)
                then 'signed_up_at (' || min(signed_up_on) || ' and ' || max(signed_up_on) || ')'
            when count(distinct case when is_first_churn then churn_reason end) > 1
                then 'churn_reason'
            {% for name, column in {
                'tenure': 'tenure', 'churned': 'has_churned', 'monthly_revenue': 'monthly_revenue'
            }.items() %}
                when min({{ column }}) != max({{ column }}) then '{{ name }}'
            {% endfor %}
            {% for attribute in attributes %}
                when count(distinct nullif(attribute_{{ loop.index }}, '')) > 1
                    then {{ attrition.text_literal(attribute) }}
            {% endfor %}
        end as conflict
    from marked
    group by segment, customer_id
),

checked as (
    select
        *,
        case
            when conflict is not null
                then
                    'attrition_customers: customer ' || customer_id || ' has rows that disagree on '
                    || conflict || ', rows ' || first_row || ' and ' || last_row || ' of '
                    || source_name || '. Keep one row for each customer.'
            when churned_on < signed_up_on
                then
                    'attrition_customers: customer ' || customer_id || ' has churned_at '
                    || churned_on || ', before signed_up_at ' || signed_up_on || ', in row '
                    || first_row || ' of ' || source_name || '. Correct one of the two dates.'
            when has_tenures and (tenure is null or tenure < 0 or has_churned is null)
                then
                    'attrition_customers: customer ' || customer_id || ', in row ' || first_row
                    || ' of ' || source_name || ', needs a tenure of 0 or more, and a yes or no '
                    || 'under churned. Fill them in, or remove the row.'
        end as problem
    from merged
),

subscribers as (
    select
        segment,
        customer_id,
        min(paid_from) as subscribed_on
    from {{ ref('attrition', 'subscription_records') }}
    where outcome = 'used'
    group by segment, customer_id
)

select
    coalesce(checked.segment, subscribers.segment) as segment,
    coalesce(checked.customer_id, subscribers.customer_id) as customer_id,
    checked.row_count,
    checked.signed_up_on,
    subscribers.subscribed_on,
    checked.churned_on,
    checked.churn_reason,
    checked.monthly_revenue,
    checked.tenure,
    checked.has_churned,
    {% for attribute in attributes %}
        checked.attribute_{{ loop.index }},
    {% endfor %}
    checked.conflict,
    checked.problem
from checked
full outer join subscribers
    on
        checked.customer_id = subscribers.customer_id
        and coalesce(checked.segment = subscribers.segment, true)
