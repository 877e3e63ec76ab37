{{ config(enabled=attrition.is_on('forecast')) }}

with fit as (
    select * from {{ ref('attrition', 'forecast_fit') }}
),

wins as (
    select
        fit.segment,
        fit.family_win.metric,
        fit.family_win.first_age,
        fit.family_win.last_age,
        fit.family_win.family,
        fit.family_win.wins
    from fit
    where fit.kind = 'family_win'
)

select
    segment,
    metric,
    case
        when last_age is null then first_age || '+'
        when last_age = first_age then cast(first_age as string)
        else first_age || '-' || last_age
    end as age_band,
    first_age,
    last_age,
    family,
    wins,
    wins / sum(wins) over (partition by segment, metric, first_age) as share_of_wins
from wins
order by segment, metric, first_age, family
