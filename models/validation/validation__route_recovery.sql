{{ config(enabled=attrition.is_on('demo')) }}

{% set grain = 'segment, features, population' %}
{% set mechanisms = [
    'slow_fade', 'stable_low', 'abrupt_exit', 'promo_dependent', 'healthy_active'
] %}

with counts as (
    select * from {{ ref('attrition', 'validation_route_counts') }}
),

routes as (
    select * from {{ ref('attrition', 'validation__routes') }}
),

margins as (
    select
        *,
        sum(customers) over (partition by {{ grain }}, route) as on_route,
        sum(customers) over (partition by {{ grain }}, mechanism) as of_mechanism
    from counts
),

-- Ordered pairs of customers who share a route, a mechanism, or both.
pairs as (
    select
        {{ grain }},
        cast(sum(customers) as bigint) as customers,
        cast(sum(customers * (customers - 1)) as double) as same_both,
        cast(sum(customers * (on_route - 1)) as double) as same_route,
        cast(sum(customers * (of_mechanism - 1)) as double) as same_mechanism
    from margins
    group by {{ grain }}
),

chances as (
    select
        *,
        same_route * same_mechanism / nullif(customers * (customers - 1), 0) as by_chance
    from pairs
),

recalls as (
    select
        {% for mechanism in mechanisms %}
            max(case when dominant_mechanism = '{{ mechanism }}' then recall else 0 end)
                as {{ mechanism }}_recall,
        {% endfor %}
        {{ grain }}
    from routes
    group by {{ grain }}
)

select
    chances.segment,
    chances.features,
    chances.population,
    {% for mechanism in mechanisms %}
        recalls.{{ mechanism }}_recall,
    {% endfor %}
    chances.customers,
    (chances.same_both - chances.by_chance)
    / nullif((chances.same_route + chances.same_mechanism) / 2 - chances.by_chance, 0)
        as adjusted_rand_index
from chances
inner join recalls
    on
        chances.segment = recalls.segment
        and chances.features = recalls.features
        and chances.population = recalls.population
order by chances.segment, chances.features, chances.population
