{{ config(enabled=attrition.is_on('churn')) }}

{% set horizon = attrition.churn_horizon() %}
{% set earlier_week = attrition.churn_earlier_week() %}

-- With no activity nothing changes from week to week, so a spell is cut only where a landmark needs
-- a row.
with spells as (
    select * from {{ ref('attrition', 'churn_spells') }}
    where not segment_has_activity and not is_inferred
),

sampling as (
    select * from {{ ref('attrition', 'churn_sample') }}
),

settings as (
    select * from {{ ref('attrition', 'settings') }}
),

weeks as (
    select {{ attrition.integer_range('-churn_history_weeks', 0) }} as week
    from settings
),

landmarks as (
    select week
    from weeks
    where mod(week, {{ horizon }}) = 0
),

cuts as (
    select
        customer_key,
        start_week,
        churn_week,
        start_week as week
    from spells
    where start_week <= coalesce(churn_week, 0)
    union all
    select
        spells.customer_key,
        spells.start_week,
        spells.churn_week,
        landmarks.week
    from spells
    inner join landmarks
        on spells.start_week < landmarks.week and coalesce(spells.churn_week, 0) >= landmarks.week
),

spans as (
    select
        *,
        lead(week) over (partition by customer_key order by week) as next_week
    from cuts
)

select
    spans.customer_key,
    spans.week,
    spans.week - spans.start_week as tenure_start,
    coalesce(spans.next_week, spans.churn_week + 1, 1) - spans.start_week as tenure_stop,
    spans.churn_week as event_week
from spans
inner join sampling on spans.customer_key = sampling.customer_key
where sampling.is_sampled or spans.week = 0
union all
-- Those outside the sample are also scored for the earlier lists. The row lasts beyond the as-of
-- date, so that no fit learns from it.
select
    spells.customer_key,
    {{ earlier_week }} as week,
    {{ earlier_week }} - spells.start_week as tenure_start,
    1 - spells.start_week as tenure_stop,
    spells.churn_week as event_week
from spells
inner join sampling on spells.customer_key = sampling.customer_key
where
    not sampling.is_sampled and spells.churn_week is null and spells.start_week < {{ earlier_week }}
