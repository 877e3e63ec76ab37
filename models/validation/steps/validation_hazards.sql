{{ config(enabled=attrition.is_on('demo')) }}

with truth as (
    select * from {{ ref('attrition', 'demo_truth') }}
),

customers as (
    select * from {{ ref('attrition', 'stg_customers') }}
),

spells as (
    select * from {{ ref('attrition', 'churn_spells') }}
),

clock as (
    select * from {{ ref('attrition', 'customer_clock') }}
)

select
    spells.customer_key,
    truth.mechanism,
    truth.base_hazard,
    truth.weekly_hazard,
    -- The simulator's weeks begin on Mondays. Each of ours takes the hazard of its first day.
    cast(floor({{ attrition.days_between(
        "cast(date_trunc('week', customers.started_on) as date)", attrition.churn_week_start('0', 'clock.as_of')
    ) }} / 7.0) as integer) as position_of_week_zero
from spells
inner join truth on spells.segment = truth.segment and spells.customer_id = truth.customer_id
inner join customers
    on spells.segment = customers.segment and spells.customer_id = customers.customer_id
cross join clock
