{{ config(enabled=attrition.is_on('churn')) }}

with clock as (
    select * from {{ ref('attrition', 'customer_clock') }}
),

activity as (
    select * from {{ ref('attrition', 'reconciled_activity') }}
),

customers as (
    select * from {{ ref('attrition', 'loaded_customers') }}
),

records as (
    select * from {{ ref('attrition', 'customer_records') }}
    where row_count is not null
),

placed as (
    select distinct
        record_segment,
        customer_id
    from {{ ref('attrition', 'customer_starts') }}
    where has_record
),

customer_outcomes as (
    select
        case when customers.customer_id is null then 'no_customer' else 'after_as_of' end
            as outcome,
        1 as row_count
    from customers
    cross join clock
    where customers.customer_id is null or cast(customers.signed_up_at as date) > clock.as_of
    union all
    select
        'duplicate' as outcome,
        row_count - 1 as row_count
    from records
    where row_count > 1
    union all
    select
        case when placed.customer_id is null then 'no_sign_up_or_activity' else 'used' end
            as outcome,
        1 as row_count
    from records
    left join placed
        on
            records.customer_id = placed.customer_id
            and records.segment is not distinct from placed.record_segment
),

outcomes as (
    select
        'activity' as input,
        outcome,
        sum(rows_read) as row_count,
        sum(revenue) as revenue
    from activity
    group by outcome
    union all
    select
        'customers' as input,
        outcome,
        sum(row_count) as row_count,
        null as revenue
    from customer_outcomes
    group by outcome
    union all
    select
        'subscriptions' as input,
        outcome,
        count(*) as row_count,
        null as revenue
    from {{ ref('attrition', 'subscription_records') }}
    group by outcome
)

select
    input,
    case when outcome = 'used' then 'used' else 'set_aside' end as status,
    outcome as reason,
    cast(row_count as bigint) as row_count,
    cast(revenue as double) as revenue
from outcomes
