{{ config(enabled=attrition.is_on('teaching'), tags='teaching') }}

select
    segment,
    mechanism,
    customers,
    top_share as share_of_top_decile,
    overall_share as share_of_everyone,
    censored_share,
    predicted,
    observed
from {{ ref('attrition', 'validation_risk_mistakes') }}
where kind = 'naive'
order by segment, mechanism
