{{ config(enabled=attrition.is_on('churn')) }}

{% set most_reasons = 12 %}

with spells as (
    select * from {{ ref('attrition', 'churn_spells') }}
),

lives as (
    select
        segment,
        entry_week - start_week + 1 as first_week,
        coalesce(churn_week, -1) - start_week + 1 as last_week,
        churn_week is not null as has_left,
        case when churn_week is not null then churn_reason end as given_reason
    from spells
    where entry_week <= coalesce(churn_week, -1)
),

ranked_reasons as (
    select
        segment,
        given_reason,
        row_number() over (
            partition by segment order by count(*) desc, given_reason asc
        ) as position
    from lives
    where given_reason is not null
    group by 1, 2
),

exits as (
    select
        lives.segment,
        lives.last_week as tenure_weeks,
        case
            when lives.given_reason is null then '(not given)'
            when ranked_reasons.position > {{ most_reasons }} then '(other)'
            else lives.given_reason
        end as churn_reason,
        count(*) as churned
    from lives
    left join ranked_reasons
        on
            lives.segment = ranked_reasons.segment
            and lives.given_reason = ranked_reasons.given_reason
    where lives.has_left and lives.segment in (select named.segment from ranked_reasons as named)
    group by 1, 2, 3
),

longest_lives as (
    select
        segment,
        max(last_week) as last_week
    from lives
    group by 1
),

-- Each week of tenure gets a row, and each life changes who is at risk twice.
changes as (
    select
        segment,
        {{ attrition.integer_range(1, 'last_week') }} as tenure_weeks,
        0 as joined,
        0 as ended,
        0 as churned
    from longest_lives
    union all
    select
        segment,
        first_week as tenure_weeks,
        1 as joined,
        0 as ended,
        0 as churned
    from lives
    union all
    select
        segment,
        last_week as tenure_weeks,
        0 as joined,
        1 as ended,
        case when has_left then 1 else 0 end as churned
    from lives
),

weeks as (
    select
        segment,
        tenure_weeks,
        sum(churned) as churned,
        sum(sum(joined - ended)) over (partition by segment order by tenure_weeks)
        + sum(ended) as at_risk
    from changes
    group by 1, 2
),

-- Kaplan-Meier up to the week before. A week in which everyone leaves takes it to zero.
surviving as (
    select
        *,
        exp(cast(coalesce(sum(
            cast(ln(greatest(1 - churned / greatest(at_risk, 1), 1e-300)) as decimal(28, 15))
        ) over (
            partition by segment order by tenure_weeks
            rows between unbounded preceding and 1 preceding
        ), 0) as double)) as survival
    from weeks
),

reasons as (
    select distinct
        segment,
        churn_reason
    from exits
)

-- The Aalen-Johansen estimate: leaving for one reason rules out the others.
select
    surviving.segment,
    reasons.churn_reason,
    cast(surviving.tenure_weeks as integer) as tenure_weeks,
    cast(surviving.at_risk as bigint) as at_risk,
    coalesce(exits.churned, 0) as churned,
    least(cast(sum(
        cast(
            surviving.survival * coalesce(exits.churned, 0) / greatest(surviving.at_risk, 1)
            as decimal(18, 15)
        )
    ) over (
        partition by surviving.segment, reasons.churn_reason order by surviving.tenure_weeks
    ) as double), 1) as cumulative_incidence
from surviving
inner join reasons on surviving.segment = reasons.segment
left join exits
    on
        surviving.segment = exits.segment
        and surviving.tenure_weeks = exits.tenure_weeks
        and reasons.churn_reason = exits.churn_reason
order by 1, 2, 3
