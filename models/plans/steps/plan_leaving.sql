{{ config(enabled=attrition.is_on('forecast')) }}

{% set years_read = 3 %}
{% set last_band = 6 %}  {# of attrition.age_band #}
{# With this many customer-months, a band's noise is about the usual gap between two segments. #}
{% set evidence_for_half_weight = 500 %}

with settings as (
    select * from {{ ref('attrition', 'settings') }}
),

clock as (
    select * from {{ ref('attrition', 'customer_clock') }}
),

history as (
    select cells.*
    from {{ ref('attrition', 'cohort_cells') }} as cells
    cross join settings
    cross join clock
    where
        cells.is_complete
        and cells.period_index
        >= clock.last_complete_period_index - {{ years_read }} * settings.periods_per_year
),

-- Until a whole year of changes has been seen, a season would pass for a fall or hide one. The
-- forecast, which has weighed the two, then carries the cohorts on.
short_history as (
    select settings.periods_per_year as periods_to_add
    from history
    cross join settings
    group by settings.periods_per_year
    having count(distinct history.period_index) < settings.periods_per_year + 2
),

lives as (
    select
        segment,
        metric,
        cohort,
        is_opening_cohort,
        age,
        period_index,
        value
    from history
    union all
    select
        forecasts.segment,
        forecasts.metric,
        forecasts.cohort,
        latest.is_opening_cohort,
        forecasts.age,
        latest.period_index + forecasts.horizon as period_index,
        forecasts.forecast as value
    from {{ ref('attrition', 'forecast__cohorts') }} as forecasts
    inner join short_history on forecasts.horizon <= short_history.periods_to_add
    inner join history as latest
        on
            forecasts.segment = latest.segment
            and forecasts.metric = latest.metric
            and forecasts.cohort = latest.cohort
            and forecasts.age - forecasts.horizon = latest.age
),

cells as (
    select
        lives.*,
        -- The first in the alphabet, so revenue serves only a triangle that counts no customers.
        min(lives.metric) over (partition by lives.segment) as counted_metric
    from lives
    {% if attrition.is_on('cohorts') %}
        left join {{ ref('attrition', 'subscription_segments') }} as billed
            on lives.segment = billed.segment and billed.is_subscription
    {% endif %}
    where
        {{ 'billed.segment is null and' if attrition.is_on('cohorts') }}
        lives.metric in ('active_customers', 'revenue')
),

-- Everyone buys in their first period, so the fall that follows it says nothing about leaving.
segment_steps as (
    select
        earlier.segment,
        later.period_index,
        case
            when earlier.is_opening_cohort then {{ last_band }}
            else least({{ last_band }}, greatest(
                1, log2((earlier.age + 0.5e0) * 12 / settings.periods_per_year)
            ))
        end as place,
        greatest(earlier.value, 0) as active_before,
        greatest(later.value, 0) as active_after
    from cells as earlier
    inner join cells as later
        on
            earlier.segment = later.segment
            and earlier.metric = later.metric
            and earlier.cohort = later.cohort
            and earlier.age + 1 = later.age
    cross join settings
    where earlier.age > 0 and earlier.metric = earlier.counted_metric
),

bands as (
    select {{ attrition.integer_range(1, last_band) }} as band
),

-- Band b is centred on about 2^b months, and an age between two centres counts in both. With sharp
-- edges, a band's fall would rest on the counts at just two ages.
banded as (
    select
        segment_steps.*,
        bands.band,
        1 - abs(segment_steps.place - bands.band) as share
    from segment_steps
    inner join bands on abs(segment_steps.place - bands.band) < 1
),

-- A null segment is the company.
steps as (
    select
        segment,
        period_index,
        band,
        {{ attrition.exact_sum('share * active_before') }} as active_before,
        {{ attrition.exact_sum('share * active_after') }} as active_after
    from banded
    group by rollup(segment), period_index, band
),

-- The weights taper, so that an odd period at either end does not pass for a lasting fall.
weighted as (
    select
        steps.*,
        steps.period_index % settings.periods_per_year as time_of_year,
        least(
            steps.period_index - min(steps.period_index) over (partition by steps.segment) + 1,
            max(steps.period_index) over (partition by steps.segment) - steps.period_index + 1,
            ceil(settings.periods_per_year / 2)
        ) / ceil(settings.periods_per_year / 2) as weight
    from steps
    cross join settings
),

turns as (
    select
        segment,
        time_of_year,
        ln(
            {{ attrition.exact_sum('weight * active_after') }}
            / nullif({{ attrition.exact_sum('weight * active_before') }}, 0)
        ) as log_change
    from weighted
    group by segment, time_of_year
    having sum(active_before) > 0 and sum(active_after) > 0
),

-- The season is the part of each change that is undone within the year.
seasons as (
    select
        segment,
        time_of_year,
        exp(
            log_change - {{ attrition.exact_sum('log_change', '(partition by segment)') }}
            / count(*) over (partition by segment)
        ) as seasonal_change
    from turns
),

inferred as (
    select
        weighted.segment,
        weighted.band,
        {{ attrition.exact_sum('weighted.weight * weighted.active_before') }} as evidence,
        -- Half a customer more on each side keeps the rate finite.
        ln({{ attrition.exact_sum(
            'weighted.weight * weighted.active_before * seasons.seasonal_change'
        ) }} + 0.5)
        - ln({{ attrition.exact_sum('weighted.weight * weighted.active_after') }} + 0.5) as rate
    from weighted
    inner join seasons
        on
            weighted.segment is not distinct from seasons.segment
            and weighted.time_of_year = seasons.time_of_year
    group by weighted.segment, weighted.band
),

{% if attrition.is_on('cohorts') %}
    -- Of those active in one period and still customers at its end, who left in the next?
    followed as (
        select
            activity.segment,
            {{ attrition.age_band(
                'activity.period_index - activity.cohort_index', 'sizes.is_opening_cohort'
            ) }} as band,
            greatest(activity.revenue, 0) as revenue,
            coalesce(calendar.period_index = activity.period_index + 1, false) as has_left
        from {{ ref('attrition', 'cohort_customer_periods') }} as activity
        inner join clock on clock.has_churned_at
        cross join settings
        inner join {{ ref('attrition', 'cohort_sizes') }} as sizes
            on activity.segment = sizes.segment and activity.cohort_index = sizes.cohort_index
        inner join {{ ref('attrition', 'stg_customers') }} as customers
            on activity.segment = customers.segment and activity.customer_id = customers.customer_id
        left join {{ ref('attrition', 'calendar') }} as calendar
            on customers.churned_on = calendar.day
        where
            activity.is_active
            and not activity.is_recurring
            and coalesce(calendar.period_index > activity.period_index, true)
            and clock.last_complete_period_index - activity.period_index
            between 1 and {{ years_read }} * settings.periods_per_year
    ),

    dated as (
        select
            segment,
            band,
            count(*) as evidence,
            count(case when has_left then 1 end) / nullif(count(*), 0) as customers_share,
            cast(sum(case when has_left then revenue else 0 end) as double)
            / nullif(cast(sum(revenue) as double), 0) as revenue_share
        from followed
        group by rollup(segment), band
    ),
{% endif %}

measured as (
    select
        inferred.segment,
        inferred.band,
        inferred.evidence * 12 / settings.periods_per_year as evidence,
        inferred.rate as customers_rate,
        inferred.rate as revenue_rate
    from inferred
    inner join clock on not clock.has_churned_at
    cross join settings
    where inferred.evidence > 0
    {% if attrition.is_on('cohorts') %}
        union all
        select
            segment,
            band,
            evidence,
            -- A band that all left would have an infinite rate.
            -ln(1 - least(customers_share, evidence / (evidence + 1))) as customers_rate,
            -ln(1 - least(coalesce(revenue_share, customers_share), evidence / (evidence + 1)))
                as revenue_rate
        from dated
    {% endif %}
),

segments as (
    select distinct segment from cells
),

company_bands as (
    select
        *,
        evidence >= least({{ evidence_for_half_weight }}, max(evidence) over ()) as is_well_seen
    from measured
    where segment is null
),

blended as (
    select
        segments.segment,
        {% for rate in ['customers_rate', 'revenue_rate'] %}
            greatest(0, company.{{ rate }} + coalesce(
                (own.{{ rate }} - company.{{ rate }})
                * own.evidence / (own.evidence + {{ evidence_for_half_weight }}),
                0
            )) as {{ rate }},
        {% endfor %}
        company.band
    from segments
    inner join company_bands as company on company.is_well_seen
    left join measured as own on segments.segment = own.segment and company.band = own.band
)

-- A band that too few have reached takes the rate of the nearest, and of two the younger.
select
    blended.segment,
    bands.band,
    min_by(blended.customers_rate, abs(bands.band - blended.band - 0.1)) as customers_rate,
    min_by(blended.revenue_rate, abs(bands.band - blended.band - 0.1)) as revenue_rate
from blended
cross join bands
group by blended.segment, bands.band
