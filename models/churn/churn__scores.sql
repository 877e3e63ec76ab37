{{ config(enabled=attrition.is_on('churn')) }}

with customers as (
    select * from {{ ref('attrition', 'churn_customers') }}
),

scores as (
    select
        customer_key,
        model,
        probability,
        reason_1,
        reason_2,
        reason_3
    from {{ ref('attrition', 'churn_fit') }}
    where kind = 'score'
    {% if attrition.is_on('cohorts') %}
        union all
        select
            customers.customer_key,
            'renewals' as model,
            subscribers.churn_probability as probability,
            subscribers.reason as reason_1,
            subscribers.reason_2,
            subscribers.reason_3
        from {{ ref('attrition', 'subscriber_outlook') }} as subscribers
        inner join customers
            on
                subscribers.segment = customers.segment
                and subscribers.customer_id = customers.customer_id
        where customers.is_subscription and customers.standing = 'at_risk'
    {% endif %}
),

outlook as (
    select * from {{ ref('attrition', 'churn_outlook') }}
),

valued as (
    select
        customers.segment,
        customers.customer_id,
        {{ attrition.churn_basis('customers.is_inferred') }} as basis,
        scores.probability as churn_probability,
        customers.expected_value,
        scores.probability * coalesce(customers.expected_value, 1) as priority,
        -customers.start_week as tenure_weeks,
        customers.last_active_on,
        scores.model,
        scores.reason_1,
        scores.reason_2,
        scores.reason_3,
        outlook.likely_route,
        outlook.route_warning_weeks,
        outlook.route_warned_share,
        outlook.is_deteriorating,
        outlook.deteriorated_on
    from scores
    inner join customers on scores.customer_key = customers.customer_key
    left join outlook on scores.customer_key = outlook.customer_key
)

select
    *,
    cast(row_number() over (
        partition by segment order by priority desc, churn_probability desc, customer_id asc
    ) as integer) as priority_rank,
    cast(row_number() over (
        partition by segment order by churn_probability desc, customer_id asc
    ) as integer) as risk_rank
from valued
