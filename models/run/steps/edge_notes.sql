{{ config(enabled=attrition.is_on('cohorts')) }}

with settings as (
    select * from {{ ref('attrition', 'settings') }}
),

clock as (
    select * from {{ ref('attrition', 'customer_clock') }}
),

openings as (
    select
        segment,
        count(*) as cohorts,
        min(cohort) as first_cohort,
        max(cohort) as last_cohort
    from {{ ref('attrition', 'cohort_sizes') }}
    where is_opening_cohort
    group by segment
),

last_period as (
    select
        {% for name in ['last_second', 'usual_last_second'] %}
            cast(floor({{ name }} / 3600) as integer) || ':'
            || lpad(cast(cast(floor(mod({{ name }}, 3600) / 60) as integer) as string), 2, '0')
                as {{ name | replace('second', 'time') }},
        {% endfor %}
        last_row_on
    from {{ ref('attrition', 'partial_last_period') }}
),

row_spans as (
    select
        months_per_row,
        case months_per_row when 1 then 'month' when 3 then 'quarter' else 'year' end as span
    from {{ ref('attrition', 'whole_month_rows') }}
),

notes as (
    select
        cast(null as string) as segment,
        'The activity begins on ' || first_period.first_row_on || ', partway through a '
        || settings.grain || '. That ' || settings.grain || ' lacks about '
        || cast(round(100 * first_period.missing_share) as integer)
        || '% of its rows, so it is marked incomplete and left out of averages and forecasts.'
            as reason,
        'Activity from the first day of a ' || settings.grain || '.' as needed
    from {{ ref('attrition', 'partial_first_period') }} as first_period
    cross join settings

    union all
    select
        null as segment,
        'The activity stops at ' || last_period.last_time || ' on ' || last_period.last_row_on
        || ', while such days usually run to ' || last_period.usual_last_time || '. The last '
        || settings.grain || ' is treated as unfinished, and is forecast.' as reason,
        'An export made after that day or, if the day did end early, attrition_as_of: '
        || (last_period.last_row_on + 1) || '.' as needed
    from last_period
    cross join settings

    union all
    select
        null as segment,
        'Every row is dated the 1st with no time of day, so each is taken for a whole '
        || row_spans.span || '. Results are as of ' || clock.as_of || '.' as reason,
        case
            when settings.periods_per_year * row_spans.months_per_row > 12
                then
                    'attrition_grain: ' || row_spans.span || ', since most ' || settings.grain
                    || 's have no rows.'
            else 'An earlier attrition_as_of, if the last ' || row_spans.span || ' is unfinished.'
        end as needed
    from row_spans
    cross join settings
    cross join clock

    union all
    select
        openings.segment,
        case
            when openings.cohorts > 1
                then
                    'The cohorts from ' || openings.first_cohort || ' to ' || openings.last_cohort
                    || ' probably hold'
            when own_test.is_opening
                then
                    'The first cohort, ' || openings.first_cohort
                    || ', is far larger than the next ones, so it probably holds'
            else
                'The cohort of ' || openings.first_cohort
                || ' arrived just as the data begins, so it probably holds'
        end || ' customers older than the data.' as reason,
        'signed_up_at in attrition_customers, or earlier activity.' as needed
    from openings
    left join {{ ref('attrition', 'opening_first_cohorts') }} as own_test
        on openings.segment = own_test.segment and not own_test.is_company

    union all
    select
        segment,
        case
            when first_month = last_month then 'There are no rows in '
            else 'There are no rows from ' || {{ attrition.month_name('first_month') }} || ' to '
        end
        || {{ attrition.month_name('last_month') }}
        || ', though other months are busy. That counts as a time when nobody was active, which '
        || 'lowers retention. The forecast passes over a short gap that has ended.' as reason,
        'The rows of that time, if the export left them out.' as needed
    from {{ ref('attrition', 'empty_months') }}
)

select
    'inputs' as part,
    segment,
    reason,
    needed
from notes
