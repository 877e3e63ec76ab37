{{ config(enabled=attrition.is_on('forecast')) }}

{% set min_cohorts = 3 %}
{% set min_ages = 6 %}
{% set tolerance = 0.05 %}

with settings as (
    select * from {{ ref('attrition', 'settings') }}
),

cells as (
    select * from {{ ref('attrition', 'cohort_cells') }}
    where is_complete and not is_opening_cohort
),

pairs as (
    select
        cells.segment,
        cells.metric,
        cells.age,
        cells.cohort_index,
        earlier.value <= 0 as is_undefined,
        earlier.value > 0 and cells.value > settings.max_decay_ratio * earlier.value as is_guarded,
        cells.value / nullif(earlier.value, 0) as raw_ratio
    from cells
    inner join cells as earlier
        on
            cells.segment = earlier.segment
            and cells.metric = earlier.metric
            and cells.cohort_index = earlier.cohort_index
            and cells.age = earlier.age + 1
    cross join settings
),

ratios as (
    select
        *,
        case when not is_undefined and not is_guarded then raw_ratio end as ratio
    from pairs
),

ages as (
    select
        segment,
        metric,
        age,
        count(ratio) as cohorts,
        median(ratio) as median_decay,
        count(case when ratio > 1 then 1 end) / nullif(count(ratio), 0) as share_growing,
        {{ attrition.ordered_aggregate('stddev_samp', 'ratio', 'cohort_index') }} as noise,
        count(case when is_guarded then 1 end) as guarded_ratios,
        count(case when is_undefined then 1 end) as undefined_ratios
    from ratios
    group by segment, metric, age
),

readable_ages as (
    select
        *,
        row_number() over (partition by segment, metric order by age) as age_rank,
        count(*) over (partition by segment, metric) as age_count
    from ages
    where cohorts >= {{ min_cohorts }}
),

plateaus as (
    select
        segment,
        metric,
        median(median_decay) as plateau_decay
    from readable_ages
    where age_count >= {{ min_ages }} and 2 * age_rank > age_count
    group by segment, metric
),

level_ages as (
    select
        readable_ages.segment,
        readable_ages.metric,
        readable_ages.age,
        lead(readable_ages.age, 2) over (
            partition by readable_ages.segment, readable_ages.metric order by readable_ages.age
        ) as second_next_age
    from readable_ages
    inner join plateaus
        on readable_ages.segment = plateaus.segment and readable_ages.metric = plateaus.metric
    where
        abs(readable_ages.median_decay - plateaus.plateau_decay)
        <= greatest({{ tolerance }}, 2 * readable_ages.noise / sqrt(readable_ages.cohorts))
),

flattenings as (
    select
        segment,
        metric,
        min(age) as flattening_age
    from level_ages
    where second_next_age = age + 2
    group by segment, metric
)

select
    ages.*,
    plateaus.plateau_decay,
    flattenings.flattening_age
from ages
left join plateaus on ages.segment = plateaus.segment and ages.metric = plateaus.metric
left join flattenings on ages.segment = flattenings.segment and ages.metric = flattenings.metric
order by ages.segment, ages.metric, ages.age
