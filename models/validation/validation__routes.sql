{{ config(enabled=attrition.is_on('demo')) }}

with counts as (
    select * from {{ ref('attrition', 'validation_route_counts') }}
),

shares as (
    select
        *,
        sum(customers) over (partition by segment, features, population, route) as on_route,
        sum(customers) over (partition by segment, features, population, mechanism) as of_mechanism,
        row_number() over (
            partition by segment, features, population, route order by customers desc, mechanism asc
        ) as position
    from counts
)

select
    segment,
    features,
    population,
    route,
    cast(on_route as bigint) as customers,
    mechanism as dominant_mechanism,
    cast(customers as double) / on_route as purity,
    cast(customers as double) / of_mechanism as recall
from shares
where position = 1
order by segment, features, population, route
