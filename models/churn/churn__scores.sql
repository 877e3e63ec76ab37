{{ config(enabled=attrition.is_on('churn')) }}

{% set quarters_in_year = 4 %}

with customers as (
    select * from {{ ref('attrition', 'churn_customers') }}
    where standing = 'at_risk'
),

-- With no churn dates the reasons are facts about the customer, and come from customer_words.
explained as (
    select
        customer_key,
        model,
        reason_1,
        reason_2,
        reason_3
    from {{ ref('attrition', 'churn_fit') }}
    where kind = 'score'
    union all
    select
        customers.customer_key,
        'purchases' as model,
        words.rhythm as reason_1,
        coalesce(words.fall, words.worth) as reason_2,
        case when words.fall is not null then words.worth end as reason_3
    from customers
    inner join {{ ref('attrition', 'customer_words') }} as words
        on customers.customer_key = words.customer_key
    where customers.is_inferred
    {% if attrition.is_on('cohorts') %}
        union all
        select
            customers.customer_key,
            'renewals' as model,
            subscribers.reason as reason_1,
            subscribers.reason_2,
            subscribers.reason_3
        from {{ ref('attrition', 'subscriber_outlook') }} as subscribers
        inner join customers
            on
                subscribers.segment = customers.segment
                and subscribers.customer_id = customers.customer_id
        where customers.is_subscription
    {% endif %}
),

valued as (
    select
        customers.segment,
        customers.customer_id,
        {{ attrition.churn_basis('customers.is_inferred') }} as basis,
        outlook.churn_probability,
        outlook.expected_revenue_13w as expected_value,
        outlook.churn_probability
        * coalesce(outlook.usual_yearly_revenue / {{ quarters_in_year }}, 1) as priority,
        -customers.start_week as tenure_weeks,
        customers.last_active_on,
        explained.model,
        coalesce(explained.reason_1, outlook.rhythm) as reason_1,
        explained.reason_2,
        explained.reason_3,
        routes.likely_route,
        routes.route_warning_weeks,
        routes.route_warned_share,
        routes.is_deteriorating,
        routes.deteriorated_on,
        outlook.state,
        outlook.usual_yearly_revenue
    from explained
    inner join customers on explained.customer_key = customers.customer_key
    inner join {{ ref('attrition', 'customers__outlook') }} as outlook
        on customers.segment = outlook.segment and customers.customer_id = outlook.customer_id
    left join {{ ref('attrition', 'churn_outlook') }} as routes
        on explained.customer_key = routes.customer_key
    where outlook.churn_probability is not null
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
order by segment, priority_rank
