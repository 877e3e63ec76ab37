{{ config(enabled=attrition.is_on('churn')) }}

{% set route_weeks = attrition.churn_route_weeks() %}
{% set fewest_lost = 50 %}

with customers as (
    select * from {{ ref('attrition', 'churn_warnings') }}
),

routes as (
    select * from {{ ref('attrition', 'churn__routes') }}
),

clustered as (
    select distinct segment from routes
    where silhouette is not null
),

segments as (
    select
        segment,
        basis,
        count(case when status != 'no_activity' then 1 end) > 0 as has_activity,
        count(case when is_lost and weeks_examined >= {{ route_weeks }} then 1 end) as lost,
        count(case when is_lost and is_examined then 1 end) as lost_examined
    from customers
    group by segment, basis
),

notes as (
    select
        segments.segment,
        case
            when not segments.has_activity
                then 'There is no activity, so there is no warning, and no route but early life.'
            when segments.lost < {{ fewest_lost }}
                then
                    'No routes but early life: ' || segments.lost
                    || ' customers were lost after {{ route_weeks }} whole weeks of activity data.'
            else 'No stable clustering: lost customers do not fall into distinct routes.'
        end as reason,
        case
            when not segments.has_activity then 'activity'
            when segments.lost < {{ fewest_lost }} then '{{ fewest_lost }} such customers'
            else 'more lost customers, or signals that differ between them'
        end as needed
    from segments
    left join clustered on segments.segment = clustered.segment
    where clustered.segment is null
    union all
    select
        segment,
        'No warning could be measured: nobody was lost after 8 whole weeks.' as reason,
        'lost customers with some history' as needed
    from segments
    where has_activity and lost_examined = 0
    union all
    select
        segment,
        'Routes and warnings are measured back from the last activity of lapsed customers, '
        || 'not from a churn date.' as reason,
        'churned_at' as needed
    from segments
    where has_activity and basis = 'inferred'
)

select
    'churn routes' as part,
    segment,
    reason,
    needed
from notes
