{{ config(enabled=attrition.is_on('churn')) }}

with fit as (
    select * from {{ ref('attrition', 'churn_fit') }}
),

segments as (
    select * from {{ ref('attrition', 'churn_segments') }}
),

scoring_models as (
    select distinct
        segment,
        model
    from fit
    where kind = 'score' and not is_shared
)

select
    fit.segment,
    fit.split,
    fit.model,
    fit.protocol,
    {{ attrition.churn_basis('segments.is_inferred') }} as basis,
    {{ attrition.churn_event('segments.is_inferred') }} as event,
    fit.customers,
    fit.events,
    {{ attrition.churn_interval('fit', 'concordance', 0) }},
    {{ attrition.churn_interval('fit', 'gain_over_recency', -1) }},
    {{ attrition.churn_interval('fit', 'gain_over_best', -1) }},
    {{ attrition.churn_interval('fit', 'gain_over_frozen', -1) }},
    fit.integrated_brier,
    fit.top_decile_lift,
    (scoring_models.model is not null or fit.model = 'purchases')
    and fit.split = 'out_of_time' and fit.protocol = 'frozen' as is_winner
from fit
inner join segments on fit.segment = segments.segment
left join scoring_models
    on fit.segment = scoring_models.segment and fit.model = scoring_models.model
where fit.kind = 'comparison'
{% if attrition.is_on('cohorts') %}
    union all
    select
        renewals.segment,
        'out_of_time' as split,
        'renewals' as model,
        'frozen' as protocol,
        {{ attrition.churn_basis('false') }} as basis,
        {{ attrition.churn_event('false') }} as event,
        renewals.customers,
        renewals.events,
        {{ attrition.churn_interval('renewals', 'concordance', 0) }},
        {% for gain in ['recency', 'best', 'frozen'] %}
            null as gain_over_{{ gain }},
            null as gain_over_{{ gain }}_lower,
            null as gain_over_{{ gain }}_upper,
        {% endfor %}
        null as integrated_brier,
        null as top_decile_lift,
        true as is_winner
    from {{ ref('attrition', 'subscription_fit') }} as renewals
    where renewals.kind = 'comparison'
{% endif %}
order by segment, split, model, protocol
