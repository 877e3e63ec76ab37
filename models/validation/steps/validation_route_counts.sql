{{ config(enabled=attrition.is_on('demo')) }}

{% set populations = {
    'everyone': 'true',
    '12 weeks seen': 'is_clustered',
    '12 weeks seen, churned': 'is_clustered and is_lost',
    '12 weeks seen, churned, onset came': 'is_clustered and is_lost and not is_before_onset',
} %}

with truth as (
    select * from {{ ref('attrition', 'validation_customers') }}
),

customers as (
    select * from {{ ref('attrition', 'churn_warnings') }}
),

rival as (
    select * from {{ ref('attrition', 'validation_window_clusters') }}
),

routed as (
    select
        customers.segment,
        customers.is_lost,
        customers.route as own_baseline,
        coalesce(rival.route, customers.route) as last_weeks,
        rival.route is not null as is_clustered,
        truth.mechanism,
        truth.onset_week is null
        and truth.mechanism not in ('healthy_active', 'stable_low') as is_before_onset
    from customers
    inner join truth on customers.customer_key = truth.customer_key
    left join rival on customers.customer_key = rival.customer_key
),

labelled as (
    select
        *,
        'with own baseline' as features,
        own_baseline as route
    from routed
    union all
    select
        *,
        'last 12 weeks only' as features,
        last_weeks as route
    from routed
)

{% for population, condition in populations.items() %}
    select
        segment,
        features,
        '{{ population }}' as population,
        route,
        mechanism,
        count(*) as customers
    from labelled
    where {{ condition }}
    group by segment, features, route, mechanism
    {{ 'union all' if not loop.last }}
{% endfor %}
