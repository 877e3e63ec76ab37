{{ config(enabled=attrition.is_on('forecast')) }}

with scenarios as (
    select distinct
        scenario,
        churn,
        acquisition,
        price
    from {{ ref('attrition', 'plan_levers') }}
),

totals as (
    select * from {{ ref('attrition', 'forecast__totals') }}
    where metric in ('active_customers', 'revenue', 'total_revenue', 'mrr')
),

-- Planned customers are the company's, and are shared among segments as the forecast shares them.
arrivals as (
    select
        segment,
        joins_in,
        greatest(max(new_customers), 1e-6) as new_customers
    from {{ ref('attrition', 'plan_cells') }}
    where joins_in > 0
    group by segment, joins_in
),

shares as (
    select
        segment,
        joins_in,
        new_customers / {{ attrition.exact_sum('new_customers', '(partition by joins_in)') }}
            as share
    from arrivals
),

changed_cells as (
    select
        scenarios.scenario,
        cells.segment,
        cells.metric,
        cells.horizon,
        cells.amount,
        (cells.amount + coalesce(
            (planned.new_customers * shares.share - cells.new_customers)
            * cells.amount_per_customer,
            0
        ))
        * case when cells.joins_in > 0 then scenarios.acquisition else 1 end
        * case
            when scenarios.churn = 1 then 1 else {{ attrition.churn_effect('scenarios.churn') }}
        end as changed_amount
    from {{ ref('attrition', 'plan_cells') }} as cells
    cross join scenarios
    left join {{ ref('attrition', 'plan_arrivals') }} as planned
        on scenarios.scenario = planned.scenario and cells.joins_in = planned.horizon
    left join shares on cells.segment = shares.segment and cells.joins_in = shares.joins_in
),

lifts as (
    select
        scenario,
        segment,
        metric,
        horizon,
        {{ attrition.exact_sum('changed_amount - amount') }} as lift,
        count(changed_amount) = count(*) as is_known
    from changed_cells
    group by scenario, segment, metric, horizon
),

forecasts as (
    select
        scenarios.*,
        totals.segment,
        totals.metric,
        totals.period,
        totals.horizon,
        totals.forecast as baseline,
        totals.lower,
        totals.upper,
        (totals.forecast + coalesce(lifts.lift, 0))
        * case when totals.metric = 'active_customers' then 1 else scenarios.price end as forecast
    from totals
    cross join scenarios
    -- Revenue with no customer has nobody to join or leave, and follows only the price.
    left join lifts
        on
            scenarios.scenario = lifts.scenario
            and totals.segment = lifts.segment
            and totals.horizon = lifts.horizon
            and {{ attrition.cohort_metric('totals.metric') }} = lifts.metric
    -- With no rate of leaving to change, a change of churn has no answer.
    where coalesce(lifts.is_known, true)
)

select
    scenario,
    segment,
    metric,
    period,
    horizon,
    forecast,
    {% for bound in ['lower', 'upper'] %}
        case
            when baseline > 0 and forecast >= 0 then {{ bound }} * (forecast / nullif(baseline, 0))
            else {{ bound }} + (forecast - baseline)
        end as {{ bound }},
    {% endfor %}
    baseline,
    forecast - baseline as lift,
    churn,
    acquisition,
    price
from forecasts
order by scenario != 'baseline', scenario, segment, metric, horizon
