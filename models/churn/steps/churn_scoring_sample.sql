{{ config(enabled=attrition.is_on('churn')) }}

{# A segment with fewer losses than this supports under ten covariates, and does better shared. #}
{% set fewest_losses = 50 %}
{# A large segment lends the shared model this many customers, so that it drowns out no other. #}
{% set most_lent = 3000 %}

with settings as (
    select * from {{ ref('attrition', 'settings') }}
),

sampling as (
    select * from {{ ref('attrition', 'churn_sample') }}
    where not is_subscription
),

losses as (
    select
        spells.segment,
        spells.is_inferred,
        spells.segment_has_activity,
        count(case when spells.churn_week >= -settings.churn_history_weeks then 1 end) as losses
    from {{ ref('attrition', 'churn_spells') }} as spells
    cross join settings
    where not spells.is_subscription
    group by spells.segment, spells.is_inferred, spells.segment_has_activity
),

-- Segments with activity and those without have different covariates, and cannot share a model.
sizes as (
    select
        segment,
        segment_has_activity,
        not is_inferred and losses < {{ fewest_losses }}
        and count(*) over (partition by segment_has_activity) > 1 as is_small
    from losses
),

segments as (
    select
        *,
        bool_or(is_small) over (partition by segment_has_activity) as is_shared
    from sizes
)

select
    sampling.customer_key,
    sampling.segment,
    sampling.is_inferred,
    sampling.is_subscription,
    sampling.is_undated,
    sampling.segment_has_activity,
    sampling.draw,
    cast(null as string) as own_segment,
    not sampling.is_inferred and not segments.is_small as is_scored
from sampling
inner join segments on sampling.segment = segments.segment
union all
select
    sampling.customer_key,
    case
        when sampling.segment_has_activity then '(shared, with activity)' else '(shared)'
    end as segment,
    sampling.is_inferred,
    sampling.is_subscription,
    sampling.is_undated,
    sampling.segment_has_activity,
    cast(row_number() over (
        partition by sampling.segment_has_activity
        order by {{ dbt.hash('sampling.customer_id') }}, sampling.customer_key
    ) as integer) as draw,
    sampling.segment as own_segment,
    segments.is_small as is_scored
from sampling
inner join segments on sampling.segment = segments.segment
where
    segments.is_shared
    and (segments.is_small or (sampling.is_sampled and sampling.draw <= {{ most_lent }}))
