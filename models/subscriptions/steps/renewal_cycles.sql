{{ config(enabled=attrition.is_on('cohorts'), materialized='view') }}

select
    cycles.segment,
    cycles.customer_id,
    customers.cohort_index,
    cycles.plan,
    cycles.billing_interval,
    cycles.cycle_months,
    cycles.cycle_days,
    {{ attrition.retry_days() }} + 1 as settling_days,
    cast(cycles.mrr as double) as mrr,
    cast(cycles.billed as double) as billed,
    cycles.starts_on,
    cycles.due_on,
    cycles.ends_on,
    cycles.known_from,
    cycles.known_until,
    cycles.leaves_on,
    cycles.notice_on,
    cycles.failed_on,
    cycles.spell_starts_on,
    spells.ends_on as spell_ends_on,
    max(cycles.failed_on) over (
        partition by cycles.segment, cycles.customer_id
        order by {{ attrition.days_between("date '1970-01-01'", 'cycles.due_on') }}
        range between unbounded preceding and 1 preceding
    ) as last_failed_on,
    cycles.is_return,
    cycles.source != 'subscriptions' and not cycles.is_return
    and (sizes.is_opening_cohort or customers.started_on < clock.first_activity_on) as is_opening
from {{ ref('attrition', 'subscription_cycles') }} as cycles
cross join {{ ref('attrition', 'customer_clock') }} as clock
inner join {{ ref('attrition', 'subscriber_spells') }} as spells
    on
        cycles.segment = spells.segment and cycles.customer_id = spells.customer_id
        and cycles.spell_starts_on = spells.starts_on
inner join {{ ref('attrition', 'stg_customers') }} as customers
    on cycles.segment = customers.segment and cycles.customer_id = customers.customer_id
inner join {{ ref('attrition', 'cohort_sizes') }} as sizes
    on customers.segment = sizes.segment and customers.cohort_index = sizes.cohort_index
