{{ config(enabled=attrition.is_on('cohorts')) }}

{% set same_group = 'segment, breakdown, group_name, cohort' %}

with members as (
    select * from {{ ref('attrition', 'breakdown_groups') }}
),

billed_segments as (
    select * from {{ ref('attrition', 'subscription_segments') }}
),

-- As in cohorts__panel, a subscriber is active while subscribed, and is worth what they pay.
facts as (
    select
        segment,
        customer_id,
        cohort_index,
        period_index,
        is_active,
        revenue
    from {{ ref('attrition', 'cohort_customer_periods') }}
    where not is_recurring
    union all
    select
        held.segment,
        held.customer_id,
        held.cohort_index,
        held.period_index,
        billed_segments.is_subscription as is_active,
        held.scheduled_revenue as revenue
    from {{ ref('attrition', 'subscriber_periods') }} as held
    inner join billed_segments on held.segment = billed_segments.segment
    union all
    select
        activity.segment,
        activity.customer_id,
        activity.cohort_index,
        activity.period_index,
        false as is_active,
        activity.revenue
    from {{ ref('attrition', 'stg_activity') }} as activity
    inner join billed_segments
        on activity.segment = billed_segments.segment and billed_segments.is_subscription
),

customer_periods as (
    select
        members.segment,
        members.breakdown,
        members.group_name,
        members.cohort,
        facts.period_index - facts.cohort_index as age,
        bool_or(facts.is_active) as is_active,
        sum(facts.revenue) as revenue,
        cast(sum(sum(facts.revenue)) over (
            partition by members.segment, members.breakdown, members.customer_id
            order by facts.period_index
        ) as double) as revenue_so_far
    from facts
    inner join members
        on facts.segment = members.segment and facts.customer_id = members.customer_id
    where facts.period_index >= facts.cohort_index
    group by
        members.segment, members.breakdown, members.group_name, members.cohort,
        members.customer_id, facts.cohort_index, facts.period_index
),

observed as (
    select
        {{ same_group }},
        age,
        count(case when is_active then 1 end) as active_customers,
        cast(sum(revenue) as double) as revenue,
        -- Summed over ages, this is the sum of the squares of each customer's revenue so far.
        {{ attrition.exact_sum(
            'cast(revenue as double) * (2 * revenue_so_far - cast(revenue as double))'
        ) }} as added_squares
    from customer_periods
    group by {{ same_group }}, age
),

sizes as (
    select
        {{ same_group }},
        count(*) as customers
    from members
    group by {{ same_group }}
),

prospects as (
    select
        members.segment,
        members.breakdown,
        members.group_name,
        members.cohort,
        {{ attrition.exact_sum(
            'greatest(coalesce(outlook.expected_revenue_52w, outlook.usual_yearly_revenue), 0)'
        ) }} as weight
    from members
    inner join {{ ref('attrition', 'customers__outlook') }} as outlook
        on members.segment = outlook.segment and members.customer_id = outlook.customer_id
    group by members.segment, members.breakdown, members.group_name, members.cohort
),

-- A cohort's forecast is shared among its groups by what their customers are expected to bring.
shares as (
    select
        sizes.*,
        coalesce(
            coalesce(prospects.weight, 0)
            / nullif({{ attrition.exact_sum('prospects.weight', 'same_cohort') }}, 0),
            sizes.customers / sum(sizes.customers) over same_cohort
        ) as share_of_forecast
    from sizes
    left join prospects
        on
            sizes.segment = prospects.segment
            and sizes.breakdown = prospects.breakdown
            and sizes.group_name = prospects.group_name
            and sizes.cohort = prospects.cohort
    window same_cohort as (partition by sizes.segment, sizes.breakdown, sizes.cohort)
)

select
    shares.segment,
    shares.breakdown,
    shares.group_name,
    shares.cohort,
    lives.age,
    lives.is_forecast,
    shares.customers,
    coalesce(observed.active_customers, 0) as active_customers,
    case
        when lives.is_forecast then lives.revenue * shares.share_of_forecast
        else coalesce(observed.revenue, 0)
    end as revenue,
    coalesce(observed.added_squares, 0) as added_squares
from shares
inner join {{ ref('attrition', 'cohorts__customer_value') }} as lives
    on shares.segment = lives.segment and shares.cohort = lives.cohort
left join observed
    on
        shares.segment = observed.segment
        and shares.breakdown = observed.breakdown
        and shares.group_name = observed.group_name
        and shares.cohort = observed.cohort
        and lives.age = observed.age
        and not lives.is_forecast
