{{ config(enabled=attrition.is_on('demo')) }}

with truth as (
    select * from {{ ref('attrition', 'demo_truth') }}
),

spells as (
    select * from {{ ref('attrition', 'churn_spells') }}
),

clock as (
    select * from {{ ref('attrition', 'customer_clock') }}
)

select
    spells.customer_key,
    spells.churn_week,
    truth.mechanism,
    case
        when truth.onset_on <= clock.as_of
            then {{ attrition.churn_week('truth.onset_on', 'clock.as_of') }}
    end as onset_week
from spells
inner join truth on spells.segment = truth.segment and spells.customer_id = truth.customer_id
cross join clock
