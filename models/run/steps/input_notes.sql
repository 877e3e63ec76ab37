{{ config(enabled=attrition.is_on('churn')) }}

with clock as (
    select * from {{ ref('attrition', 'customer_clock') }}
),

customers as (
    select * from {{ ref('attrition', 'stg_customers') }}
),

reconciliation as (
    select * from {{ ref('attrition', 'customer_reconciliation') }}
),

shared_ids as (
    select customer_id
    from customers
    group by customer_id
    having count(*) > 1
),

anonymous as (
    select
        sum(case when reason = 'no_customer' then row_count end) as row_count,
        sum(case when reason = 'no_customer' then revenue end)
        / nullif(sum(revenue), 0) as revenue_share
    from reconciliation
    where input = 'activity' and reason in ('used', 'no_customer')
),

notes as (
    select
        cast(null as string) as segment,
        'No customer had signed up or been active by the as-of date.' as reason,
        'Rows with a customer_id, on or before attrition_as_of.' as needed
    from customers
    having count(*) = 0

    union all
    select
        null as segment,
        'The activity has no revenue, so orders, payers and revenue are all zero.' as reason,
        'Map revenue, or quantity and unit_price, under attrition_activity.columns.' as needed
    from clock
    where first_activity_on is not null and not has_revenue

    union all
    select
        null as segment,
        'Rows with no customer are in no cohort, forecast or score: ' || row_count || ' rows'
        || coalesce(', ' || round(100 * revenue_share, 1) || '% of revenue', '') || '.' as reason,
        'A customer_id on those rows.' as needed
    from anonymous
    where row_count > 0

    union all
    select
        null as segment,
        'Ids found in several segments count as one customer in each: ' || count(*) || ' ids.'
            as reason,
        'One segment for each id, if they are the same customers.' as needed
    from shared_ids
    having count(*) > 0

    union all
    select
        segment,
        'Customers with no segment are grouped here: ' || count(*) || '.' as reason,
        'A segment for each customer.' as needed
    from customers
    where segment = '(none)'
    group by segment

    {% if attrition.is_on('cohorts') %}
        union all
        select
            segment,
            'The first cohort, ' || cohort || ', is far larger than the next ones, so it probably '
            || 'holds customers older than the data.' as reason,
            'signed_up_at in attrition_customers, or earlier activity.' as needed
        from {{ ref('attrition', 'cohort_sizes') }}
        where is_opening_cohort
    {% endif %}
)

select
    'inputs' as part,
    segment,
    reason,
    needed
from notes
