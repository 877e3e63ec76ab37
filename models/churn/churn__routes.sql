{{ config(enabled=attrition.is_on('churn')) }}

with customers as (
    select * from {{ ref('attrition', 'churn_warnings') }}
),

clusters as (
    select * from {{ ref('attrition', 'churn_clusters') }}
),

horizons as (
    select * from {{ ref('attrition', 'churn__warning_horizons') }}
),

routes as (
    select
        customers.segment,
        customers.route,
        customers.basis,
        count(*) as customers,
        count(case when customers.is_lost then 1 end) as lost,
        max(clusters.silhouette) as silhouette,
        max(clusters.stability) as stability,
        max(clusters.fitted_customers) as fitted_customers
    from customers
    left join clusters on customers.customer_key = clusters.customer_key
    group by customers.segment, customers.route, customers.basis
)

select
    routes.segment,
    routes.route,
    routes.basis,
    {{ attrition.churn_endpoint('routes.basis') }} as measured_back_from,
    routes.customers,
    routes.lost,
    cast(routes.lost as double) / routes.customers as lost_share,
    cast(routes.lost as double) / nullif(sum(routes.lost) over (partition by routes.segment), 0)
        as share_of_losses,
    horizons.warned_share,
    horizons.median_warning_weeks,
    horizons.median_hindsight_weeks,
    routes.silhouette,
    routes.stability,
    routes.fitted_customers
from routes
left join horizons on routes.segment = horizons.segment and routes.route = horizons.route
order by routes.segment, routes.route
