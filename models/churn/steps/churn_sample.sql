{{ config(enabled=attrition.is_on('churn')) }}

with customers as (
    select * from {{ ref('attrition', 'churn_customers') }}
),

settings as (
    select * from {{ ref('attrition', 'settings') }}
),

drawn as (
    select
        customers.*,
        cast(row_number() over (
            partition by customers.segment
            order by {{ dbt.hash('customers.customer_id') }}, customers.customer_key
        ) as integer) as draw,
        greatest(
            least(
                coalesce(customers.churn_week + 1, 0),
                coalesce(customers.lapsed_after_weeks - customers.silent_weeks, 0)
            ) - greatest(customers.entry_week, -settings.churn_history_weeks),
            0
        ) as weeks_at_risk
    from customers
    cross join settings
),

-- With no activity a row spans a whole horizon.
sized as (
    select
        *,
        case
            when segment_has_activity then weeks_at_risk
            else cast(floor(weeks_at_risk / {{ attrition.churn_horizon() }}) as integer) + 1
        end as intervals
    from drawn
)

select
    sized.customer_key,
    sized.segment,
    sized.customer_id,
    sized.is_inferred,
    sized.is_subscription,
    sized.is_undated,
    sized.segment_has_activity,
    sized.draw,
    sum(sized.intervals) over (partition by sized.segment order by sized.draw)
    <= settings.churn_sample_weeks as is_sampled
from sized
cross join settings
