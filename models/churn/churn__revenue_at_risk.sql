{{ config(enabled=attrition.is_on('churn')) }}

{% set longest_list = 1000 %}

with scores as (
    select * from {{ ref('attrition', 'churn__scores') }}
),

customers as (
    select * from {{ ref('attrition', 'churn_customers') }}
),

lapsed as (
    select
        segment,
        count(case when standing = 'lapsed' then 1 end) as customers
    from customers
    group by segment
),

listed as (
    select
        *,
        least(ceil(count(*) over (partition by segment) / 10.0), {{ longest_list }}) as list_size,
        cast(case when usual_yearly_revenue is not null then priority end as decimal(38, 9))
            as at_risk
    from scores
),

totals as (
    select
        segment,
        basis,
        cast(list_size as integer) as list_size,
        count(*) as customers,
        cast(sum(cast(churn_probability as decimal(18, 15))) as double) as expected_losses,
        cast(sum(cast(expected_value as decimal(38, 9))) as double) as expected_value,
        cast(sum(at_risk) as double) as revenue_at_risk,
        count(case when state = 'overdue' then 1 end) as overdue_customers,
        cast(sum(cast(
            usual_yearly_revenue * case when state = 'overdue' then 1 else 0 end as decimal(38, 9)
        )) as double) as overdue_yearly_revenue,
        count(case when greatest(priority_rank, risk_rank) <= list_size then 1 end) as in_both,
        cast(sum(case when priority_rank <= list_size then at_risk end) as double) as by_priority,
        cast(sum(case when risk_rank <= list_size then at_risk end) as double) as by_risk
    from listed
    group by segment, basis, list_size
)

select
    totals.segment,
    totals.basis,
    totals.customers,
    lapsed.customers as lapsed_customers,
    totals.expected_losses,
    totals.expected_value,
    totals.revenue_at_risk,
    {{ attrition.share_of_revenue_without_customer() }} as revenue_share_without_customer,
    totals.list_size,
    cast(totals.in_both as double) / totals.list_size as list_overlap,
    totals.by_priority as revenue_at_risk_in_priority_list,
    totals.by_risk as revenue_at_risk_in_risk_list,
    totals.overdue_customers,
    totals.overdue_yearly_revenue
from totals
inner join lapsed on totals.segment = lapsed.segment
order by totals.segment
