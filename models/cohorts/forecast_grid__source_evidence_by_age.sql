{{ config(enabled=attrition.is_on('forecast')) }}

with clock as (
    select * from {{ ref('attrition', 'customer_clock') }}
),

cells as (
    select * from {{ ref('attrition', 'cohort_cells') }}
    where is_complete
),

own_readings as (
    select
        cells.segment,
        cells.metric,
        clock.last_complete_period_index - cells.cohort_index as age,
        count(*) as readings
    from cells
    cross join clock
    group by cells.segment, cells.metric, clock.last_complete_period_index - cells.cohort_index
),

-- Only an older cohort can have completed the age that a cohort reaches next.
prior_cohorts as (
    select
        segment,
        metric,
        age - 1 as age,
        count(*) as readings
    from cells
    where not is_opening_cohort
    group by segment, metric, age - 1
),

evidence as (
    select
        own_readings.segment,
        own_readings.metric,
        own_readings.age,
        own_readings.readings as own_readings,
        coalesce(prior_cohorts.readings, 0) as prior_cohorts,
        min(case
            when own_readings.readings >= coalesce(prior_cohorts.readings, 0) then own_readings.age
        end) over (partition by own_readings.segment, own_readings.metric) as crossing_age
    from own_readings
    left join prior_cohorts
        on
            own_readings.segment = prior_cohorts.segment
            and own_readings.metric = prior_cohorts.metric
            and own_readings.age = prior_cohorts.age
),

sources as (
    {% for name in ['own_readings', 'prior_cohorts'] %}
        select
            segment,
            metric,
            age,
            '{{ name }}' as source,
            {{ name }} as readings,
            crossing_age
        from evidence
        {{ 'union all' if not loop.last }}
    {% endfor %}
)

select * from sources
order by segment, metric, age, source
