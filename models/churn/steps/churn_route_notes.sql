{{ config(enabled=attrition.is_on('churn')) }}

{% set route_weeks = attrition.churn_route_weeks() %}
{% set fewest = attrition.churn_fewest_for_routes() %}
{% set fewest_weeks = attrition.churn_fewest_weeks() %}

with customers as (
    select * from {{ ref('attrition', 'churn_warnings') }}
),

clusters as (
    select * from {{ ref('attrition', 'churn_clusters') }}
),

levels as (
    select * from {{ ref('attrition', 'churn_route_levels') }}
    where measure = 'active_days'
),

segments as (
    select
        customers.segment,
        customers.basis,
        count(case when customers.status != 'no_activity' then 1 end) > 0 as has_activity,
        bool_or(spells.is_subscription) as is_subscription,
        count(clusters.route) > 0 as is_clustered,
        count(levels.customer_key) as seen,
        count(case when levels.is_lost then 1 end) as lost,
        count(case when customers.is_lost and customers.is_examined then 1 end) as lost_examined
    from customers
    inner join {{ ref('attrition', 'churn_spells') }} as spells
        on customers.customer_key = spells.customer_key
    left join clusters on customers.customer_key = clusters.customer_key
    left join levels on customers.customer_key = levels.customer_key
    group by customers.segment, customers.basis
),

notes as (
    select
        segment,
        case
            when is_subscription and not has_activity
                then
                    'Bills come by the calendar and do not show how subscribers behave, so there '
                    || 'is no warning, and no route but early life.'
            when not has_activity
                then 'There is no activity, so there is no warning, and no route but early life.'
            when seen < {{ fewest }}
                then
                    'No routes but early life. Customers with {{ route_weeks }} whole weeks: '
                    || seen || '.'
            else 'No stable clustering: customers do not fall into distinct routes.'
        end as reason,
        case
            when is_subscription and not has_activity then 'activity that shows use, such as logins'
            when not has_activity then 'activity'
            when seen < {{ fewest }} then '{{ fewest }} such customers'
            else 'more lost customers, or signals that differ between them'
        end as needed
    from segments
    where not is_clustered
    union all
    select
        segment,
        'Routes are learnt from all customers, so they describe behaviour and not ways of leaving. '
        || 'Customers lost after {{ route_weeks }} whole weeks: ' || lost || '.' as reason,
        '{{ fewest }} such customers' as needed
    from segments
    where is_clustered and lost < {{ fewest }}
    union all
    select
        segment,
        'No warning could be measured: nobody was lost after {{ fewest_weeks }} whole weeks.'
            as reason,
        'lost customers with some history' as needed
    from segments
    where has_activity and lost_examined = 0
    union all
    select
        segment,
        'With no churn dates, routes lead up to the last activity of customers who lapsed, and '
        || 'warnings count the weeks from an alarm until they did.' as reason,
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
