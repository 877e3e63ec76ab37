{{ config(enabled=attrition.is_on('churn'), post_hook="{{ attrition.stop_on_problem() }}") }}

{% set listing = 'customers' if attrition.input_config('customers') else 'subscriptions' %}

with clock as (
    select * from {{ ref('attrition', 'customer_clock') }}
),

records as (
    select * from {{ ref('attrition', 'customer_records') }}
),

calendar as (
    select * from {{ ref('attrition', 'calendar') }}
),

presence as (
    select * from {{ ref('attrition', 'customer_presence') }}
),

active_customers as (
    select
        segment,
        stored_id,
        cast(stored_id as string) as customer_id,
        min(first_seen_on) as first_seen_on,
        max(last_seen_on) as last_seen_on
    from presence
    group by segment, stored_id
),

unsegmented_records as (
    select customer_id
    from records
    group by customer_id
    having count(segment) = 0
),

lent_segments as (
    select active_customers.*
    from active_customers
    inner join unsegmented_records on active_customers.customer_id = unsegmented_records.customer_id
),

segmented_records as (
    select
        records.customer_id,
        records.segment as record_segment,
        records.signed_up_on,
        records.subscribed_on,
        records.monthly_revenue,
        records.tenure,
        records.has_churned,
        records.churned_on,
        records.churn_reason,
        coalesce(records.segment, lent_segments.segment, clock.default_segment) as segment,
        not clock.activity_has_segment
        and count(*) over (partition by records.customer_id) > 1 as cannot_lend_segment
    from records
    cross join clock
    left join lent_segments on records.customer_id = lent_segments.customer_id
),

starts as (
    select
        segmented_records.record_segment,
        segmented_records.monthly_revenue,
        segmented_records.tenure,
        segmented_records.has_churned,
        segmented_records.churned_on,
        segmented_records.churn_reason,
        active_customers.stored_id,
        active_customers.first_seen_on,
        active_customers.last_seen_on,
        coalesce(segmented_records.segment, active_customers.segment) as segment,
        coalesce(segmented_records.customer_id, active_customers.customer_id) as customer_id,
        least(
            coalesce(segmented_records.signed_up_on, active_customers.first_seen_on),
            segmented_records.subscribed_on
        ) as started_on,
        coalesce(segmented_records.signed_up_on, segmented_records.subscribed_on) is not null
            as has_sign_up,
        segmented_records.customer_id is not null as has_record,
        active_customers.customer_id is not null as has_activity,
        segmented_records.cannot_lend_segment
        and active_customers.customer_id is not null as has_unplaceable_activity
    from segmented_records
    full outer join active_customers
        on
            segmented_records.segment = active_customers.segment
            and segmented_records.customer_id = active_customers.customer_id
),

-- An id that is unmatched in both inputs, but for its zeros or its case, is one damaged id.
near_misses as (
    select
        segment,
        min(case when has_activity then customer_id end) as activity_id,
        min(case when has_record then customer_id end) as record_id
    from starts
    where has_activity != has_record
    group by segment, lower(regexp_replace(customer_id, '^0+', ''))
)

select
    starts.*,
    calendar.period as cohort,
    calendar.period_index as cohort_index,
    case
        when starts.has_unplaceable_activity
            then
                'attrition_{{ listing }}: customer ' || starts.customer_id || ' is in several '
                || 'segments, and attrition_activity does not say whose rows are whose. '
                || 'Give attrition_activity a segment column too.'
        when near_misses.record_id is not null
            then
                'attrition_activity has the customer "' || near_misses.activity_id
                || '" and attrition_{{ listing }} has "' || near_misses.record_id
                || '", who would count as two. Write ids the same way in both.'
    end as problem
from starts
left join calendar on starts.started_on = calendar.day
left join near_misses
    on starts.segment = near_misses.segment and starts.customer_id = near_misses.activity_id
where calendar.day is not null or starts.tenure is not null
