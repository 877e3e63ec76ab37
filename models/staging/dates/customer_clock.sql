{{ config(enabled=attrition.is_on('periods'), post_hook="{{ attrition.stop_on_problem() }}") }}

{% set has_activity = attrition.input_config('activity') is not none %}
{% set has_subscriptions = attrition.input_config('subscriptions') is not none %}

with settings as (
    select * from {{ ref('attrition', 'settings') }}
),

activity_days as (
    select * from {{ ref('attrition', 'activity_days') }}
),

customers as (
    select * from {{ ref('attrition', 'loaded_customers') }}
),

whole_months as (
    select
        max(months_per_row) as months_per_row,
        max(covered_until) as covered_until
    from {{ ref('attrition', 'whole_month_rows') }}
),

early_stop as (
    select count(*) > 0 as is_found from {{ ref('attrition', 'partial_last_period') }}
),

activity_span as (
    select
        min(occurred_on) as first_day,
        greatest(
            coalesce(max(case when sale_count > 0 then occurred_on end), max(occurred_on)),
            (select whole_months.covered_until from whole_months),
            (select max(late.refunded_on) from {{ ref('attrition', 'late_refunds') }} as late)
        ) as last_day,
        max(occurred_on) as last_row_on,
        bool_or(has_revenue) as has_revenue,
        bool_or(has_segment) as has_segment
    from activity_days
),

customer_span as (
    select
        cast(max(signed_up_at) as date) as last_sign_up,
        cast(max(churned_at) as date) as last_churn,
        bool_or(has_signed_up_at) as has_signed_up_at,
        bool_or(has_churned_at) as has_churned_at,
        bool_or(has_tenure) as has_tenure,
        bool_or(has_segment) as has_segment
    from customers
),

-- An end or a renewal may lie ahead, so only a start or a notice shows how late the export is.
subscription_span as (
    select
        cast(min(started_at) as date) as first_day,
        cast(greatest(max(started_at), max(cancelled_at)) as date) as last_day,
        cast(greatest(max(ended_at), max(renews_at)) as date) as last_planned_on,
        bool_or(has_segment) as has_segment
    from {{ ref('attrition', 'kept_subscriptions') }}
    where not_kept_for is null
),

tenure_table as (
    select {{ not (has_activity or has_subscriptions) }} and coalesce(has_tenure, false) as is_found
    from customer_span
),

triangle_span as (
    {% if attrition.is_on('triangle') %}
        select max(period_end) as last_day
        from {{ ref('attrition', 'stg_cohorts') }}
        where value is not null
    {% else %}
        select cast(null as date) as last_day
    {% endif %}
),

dated as (
    select
        coalesce(activity_span.first_day, subscription_span.first_day) as first_day,
        case
            when not tenure_table.is_found
                then coalesce(
                    settings.as_of,
                    activity_span.last_day,
                    subscription_span.last_day,
                    triangle_span.last_day,
                    customer_span.last_sign_up
                )
        end as as_of,
        coalesce(
            greatest(activity_span.last_day, activity_span.last_row_on),
            greatest(subscription_span.last_day, subscription_span.last_planned_on),
            triangle_span.last_day,
            greatest(customer_span.last_sign_up, customer_span.last_churn)
        ) as last_row_on,
        coalesce(activity_span.has_revenue, false) as has_revenue,
        coalesce(customer_span.has_churned_at or tenure_table.is_found, false) as has_churned_at,
        coalesce(activity_span.has_segment, false) as activity_has_segment,
        coalesce(customer_span.has_segment or subscription_span.has_segment, false)
            as customers_have_segment,
        tenure_table.is_found as has_tenures,
        {{ not (has_activity or has_subscriptions) }} and not customer_span.has_signed_up_at
        and not tenure_table.is_found as is_undated
    from settings
    cross join activity_span
    cross join customer_span
    cross join subscription_span
    cross join tenure_table
    cross join triangle_span
)

select
    dated.as_of,
    dated.has_revenue,
    dated.has_churned_at,
    dated.has_tenures,
    dated.activity_has_segment,
    dated.customers_have_segment,
    -- Beside named segments, `all` would be taken for their total.
    case
        when dated.activity_has_segment or dated.customers_have_segment then '(none)' else 'all'
    end as default_segment,
    {{ has_activity }} as has_activity,
    case when dated.first_day <= dated.as_of then dated.first_day end as first_activity_on,
    {{ attrition.period_index('dated.as_of') }} as as_of_period_index,
    {{ attrition.period_index('dated.as_of + 1') }}
    - case when early_stop.is_found then 2 else 1 end as last_complete_period_index,
    whole_months.months_per_row,
    case
        when dated.is_undated
            then
                'attrition_customers: with no attrition_activity, it needs the column '
                || 'signed_up_at, or tenure and churned. Say which they are with '
                || '`columns: {signed_up_at: YOUR HEADER}`.'
        when dated.as_of > {{ attrition.latest_as_of('dated.last_row_on') }}
            then
                'attrition_as_of: ' || dated.as_of || ' is more than a whole ' || settings.grain
                || ' past the last row, which is on ' || dated.last_row_on
                || '. The time between would pass for silence. Give an earlier date, or newer data.'
    end as problem
from dated
cross join settings
cross join whole_months
cross join early_stop
