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
        {{ attrition.share_of_revenue_without_customer() }} as revenue_share
    from reconciliation
    where input = 'activity'
),

not_kept as (
    select
        not_kept_for,
        count(*) as row_count,
        row_number() over (order by count(*) desc, not_kept_for asc) as position
    from {{ ref('attrition', 'screened_activity') }}
    where set_aside_reason = 'not_kept'
    group by not_kept_for
),

converted as (
    select
        days.currency,
        settings.currency as result_currency,
        sum(days.rows_that_count) as row_count
    from {{ ref('attrition', 'currency_days') }} as days
    cross join {{ ref('attrition', 'settings') }} as settings
    where days.rows_that_count > 0 and days.rate is not null
    group by days.currency, settings.currency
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
    where
        first_activity_on is not null and not has_revenue
        and {{ attrition.input_config('subscriptions') is none }}

    union all
    select
        null as segment,
        'Rows with no customer are in no cohort or score, and are forecast only in total_revenue: '
        || '' || row_count || ' rows'
        || coalesce(', ' || round(100 * revenue_share, 1) || '% of revenue', '') || '.' as reason,
        'A customer_id on those rows.' as needed
    from anonymous
    where row_count > 0

    union all
    select
        null as segment,
        'Rows whose status or kind does not count: ' || {{ attrition.ordered_list(
            "case when position <= 5 then row_count || ' with ' || not_kept_for end", 'position'
        ) }} || case when count(*) > 5 then ', and others.' else '.' end as reason,
        cast(null as string) as needed
    from not_kept
    having count(*) > 0

    union all
    select
        null as segment,
        'Refunds dated after ' || min(clock.as_of) || ', where the sales end, are not taken off: '
        || count(*) || ', worth ' || cast(-sum(activity.revenue) as decimal(28, 2)) || '.'
            as reason,
        'The sales of those later days.' as needed
    from {{ ref('attrition', 'refunded_activity') }} as activity
    inner join {{ ref('attrition', 'settings') }} as settings on settings.as_of is null
    inner join clock on activity.occurred_on > clock.as_of
    where activity.revenue < 0 and activity.set_aside_reason = 'after_as_of'
    having count(*) > 0

    union all
    select
        null as segment,
        'Amounts are in ' || min(result_currency) || '. Rows converted: '
        || {{ attrition.ordered_list("row_count || ' from ' || currency", 'currency') }} || '.'
            as reason,
        cast(null as string) as needed
    from converted
    having count(*) > 0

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

    union all
    select
        min(segment) as segment,
        'Segments that differ only in case are kept apart: ' || min(segment) || ' and '
        || max(segment) || '.' as reason,
        'One spelling, if they are one segment.' as needed
    from customers
    group by lower(segment)
    having min(segment) != max(segment)

    union all
    select
        null as segment,
        'Rows that repeat an event_id count once: ' || row_count || ' are set aside.' as reason,
        'If that column is not unique to a row, `event_id: null` under columns.' as needed
    from reconciliation
    where input = 'activity' and reason = 'duplicate'

    union all
    select
        null as segment,
        'Active customers with no row in attrition_customers have no sign-up or churn date: '
        || count(case when not has_record then 1 end) || ' of ' || count(*) || '.' as reason,
        'A row for each, under the same id and segment.' as needed
    from {{ ref('attrition', 'customer_starts') }}
    having
        {{ attrition.input_config('customers') is not none }}
        and bool_or(has_record) and not bool_and(has_record)
)

select
    'inputs' as part,
    segment,
    reason,
    needed
from notes
