{{ config(enabled=attrition.is_on('cohorts')) }}

select
    segment,
    plan,
    period,
    {{ attrition.mrr_bridge() }},
    cast(sum(
        mrr - previous_mrr - new_mrr - reactivation_mrr - expansion_mrr
        + contraction_mrr + churned_mrr
    ) as double) as moved_mrr
from {{ ref('attrition', 'mrr_movements') }}
group by segment, plan, period
order by segment, plan, period
