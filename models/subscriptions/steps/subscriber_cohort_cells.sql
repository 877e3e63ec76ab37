{{ config(enabled=attrition.is_on('cohorts'), materialized='view') }}

with joiners as (
    select
        spells.segment,
        spells.customer_id,
        spells.first_plan as plan,
        spells.first_mrr,
        sizes.is_opening_cohort,
        {{ attrition.period_index('spells.starts_on') }} as cohort_index
    from {{ ref('attrition', 'subscriber_spells') }} as spells
    cross join {{ ref('attrition', 'settings') }} as settings
    inner join {{ ref('attrition', 'stg_customers') }} as customers
        on spells.segment = customers.segment and spells.customer_id = customers.customer_id
    inner join {{ ref('attrition', 'cohort_sizes') }} as sizes
        on customers.segment = sizes.segment and customers.cohort_index = sizes.cohort_index
    where not spells.is_return
),

cohorts as (
    select
        segment,
        plan,
        cohort_index,
        count(*) as cohort_size,
        sum(first_mrr) as starting_mrr,
        2 * count(case when is_opening_cohort then 1 end) > count(*) as is_opening_cohort
    from joiners
    group by segment, plan, cohort_index
),

remaining as (
    select
        joiners.segment,
        joiners.plan,
        joiners.cohort_index,
        held.period_index,
        count(*) as customers,
        sum(held.mrr) as mrr
    from joiners
    inner join {{ ref('attrition', 'subscriber_periods') }} as held
        on joiners.segment = held.segment and joiners.customer_id = held.customer_id
    where held.is_subscribed
    group by joiners.segment, joiners.plan, joiners.cohort_index, held.period_index
)

select
    cohorts.segment,
    cohorts.plan,
    births.period as cohort,
    periods.period_index - cohorts.cohort_index as age,
    periods.period,
    periods.period_index <= clock.last_complete_period_index as is_complete,
    cohorts.is_opening_cohort,
    cohorts.cohort_size,
    cohorts.starting_mrr,
    coalesce(remaining.customers, 0) as customers,
    coalesce(remaining.mrr, 0) as mrr
from cohorts
cross join {{ ref('attrition', 'customer_clock') }} as clock
inner join {{ ref('attrition', 'periods') }} as births on cohorts.cohort_index = births.period_index
inner join {{ ref('attrition', 'periods') }} as periods
    on periods.period_index between cohorts.cohort_index and clock.as_of_period_index
left join remaining
    on
        cohorts.segment = remaining.segment and cohorts.plan = remaining.plan
        and cohorts.cohort_index = remaining.cohort_index
        and periods.period_index = remaining.period_index
