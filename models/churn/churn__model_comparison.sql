{{ config(enabled=attrition.is_on('churn')) }}

with fit as (
    select * from {{ ref('attrition', 'churn_fit') }}
),

clock as (
    select * from {{ ref('attrition', 'customer_clock') }}
),

scoring_models as (
    select distinct
        segment,
        model
    from fit
    where kind = 'score'
)

select
    fit.segment,
    fit.split,
    fit.model,
    fit.protocol,
    {{ attrition.churn_basis('not clock.has_churned_at') }} as basis,
    {{ attrition.churn_event('not clock.has_churned_at') }} as event,
    fit.customers,
    fit.events,
    {{ attrition.churn_interval('fit', 'concordance', 0) }},
    {{ attrition.churn_interval('fit', 'gain_over_recency', -1) }},
    {{ attrition.churn_interval('fit', 'gain_over_best', -1) }},
    {{ attrition.churn_interval('fit', 'gain_over_frozen', -1) }},
    fit.integrated_brier,
    fit.top_decile_lift,
    scoring_models.model is not null
    and fit.split = 'out_of_time' and fit.protocol = 'frozen' as is_winner
from fit
cross join clock
left join scoring_models
    on fit.segment = scoring_models.segment and fit.model = scoring_models.model
where fit.kind = 'comparison'
