{{ config(enabled=attrition.is_on('demo')) }}

with oracle as (
    select * from {{ ref('attrition', 'validation_oracle') }}
),

best as (
    select
        segment,
        split,
        protocol,
        max(concordance) as concordance
    from {{ ref('attrition', 'churn__model_comparison') }}
    group by segment, split, protocol
)

select
    oracle.segment,
    oracle.split,
    oracle.protocol,
    {{ attrition.churn_interval('oracle', 'concordance', 0) }},
    {{ attrition.churn_interval('oracle', 'gain_over_recency', -1) }},
    best.concordance as best_model_concordance
from oracle
inner join best
    on
        oracle.segment = best.segment
        and oracle.split = best.split
        and oracle.protocol = best.protocol
order by oracle.segment, oracle.split, oracle.protocol
