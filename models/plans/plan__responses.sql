{{ config(enabled=attrition.is_on('forecast')) }}

with steps as (
    select {{ attrition.integer_range(5, 15) }} as tenths
),

levers as (
    select cast(tenths as double) / 10 as churn from steps
),

changed_cells as (
    select
        levers.churn,
        cells.segment,
        cells.metric,
        cells.horizon,
        cells.joins_in,
        cells.amount,
        cells.amount
        * case when levers.churn = 1 then 1 else {{ attrition.churn_effect('levers.churn') }} end
            as changed_amount
    from {{ ref('attrition', 'plan_cells') }} as cells
    cross join levers
),

lifts as (
    select
        churn,
        segment,
        metric,
        horizon,
        {{ attrition.exact_sum('changed_amount - amount') }} as lift,
        {{ attrition.exact_sum('case when joins_in > 0 then changed_amount end') }} as from_new,
        count(changed_amount) = count(*) as is_known
    from changed_cells
    group by churn, segment, metric, horizon
)

select
    totals.segment,
    totals.metric,
    levers.churn,
    totals.period,
    case
        when coalesce(lifts.is_known, true) then totals.forecast + coalesce(lifts.lift, 0)
    end as forecast,
    case
        when coalesce(lifts.is_known, true) then coalesce(lifts.from_new, 0)
    end as from_new_customers
from {{ ref('attrition', 'forecast__totals') }} as totals
cross join levers
left join lifts
    on
        levers.churn = lifts.churn
        and totals.segment = lifts.segment
        and totals.horizon = lifts.horizon
        and {{ attrition.cohort_metric('totals.metric') }} = lifts.metric
where totals.metric in ('active_customers', 'revenue', 'total_revenue', 'mrr')
order by totals.segment, totals.metric, levers.churn, totals.period
