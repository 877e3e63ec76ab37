{{ config(enabled=attrition.is_on('churn'), post_hook="{{ attrition.stop_on_problem() }}") }}

{% set max_gap_years = 15 %}
{% set max_periods = 2000 %}

with settings as (
    select * from {{ ref('attrition', 'settings') }}
),

clock as (
    select * from {{ ref('attrition', 'customer_clock') }}
),

dated_rows as (
    select
        'attrition_activity' as input_name,
        cast(occurred_at as date) as dated_on,
        source_name,
        source_row
    from {{ ref('attrition', 'read_activity') }}
    union all
    select
        'attrition_customers' as input_name,
        cast(signed_up_at as date) as dated_on,
        source_name,
        source_row
    from {{ ref('attrition', 'read_customers') }}
),

file_days as (
    select
        dated_rows.dated_on,
        count(*) as row_count,
        'row ' || min(dated_rows.source_row) || ' of ' || dated_rows.source_name
        || ' (' || dated_rows.input_name || ', ' || dated_rows.dated_on || ')' as place
    from dated_rows
    inner join clock on dated_rows.dated_on <= clock.as_of
    group by dated_rows.dated_on, dated_rows.source_name, dated_rows.input_name
),

steps as (
    select
        dated_on,
        place,
        lag(dated_on) over (order by dated_on, place) as previous_day,
        lag(place) over (order by dated_on, place) as previous_place,
        2 * sum(row_count) over (order by dated_on desc, place desc)
        < sum(row_count) over () as is_in_late_minority
    from file_days
),

extent as (
    select
        min(dated_on) as first_day,
        min_by(place, dated_on) as first_place,
        min(case
            when {{ dbt.dateadd('year', max_gap_years, 'previous_day') }} < dated_on
                then case when is_in_late_minority then place else previous_place end
        end) as stray_place
    from steps
)

select
    extent.first_day,
    case
        when extent.stray_place is not null
            then
                extent.stray_place || ' is more than {{ max_gap_years }} years from the rest of '
                || 'the data. Correct or remove the stray rows.'
        when
            clock.as_of_period_index - {{ attrition.period_index('extent.first_day') }}
            >= {{ max_periods }}
            then
                'attrition_grain: there are more than {{ max_periods }} ' || settings.grain
                || 's from ' || extent.first_place || ' to ' || clock.as_of
                || '. Use a longer grain, or remove the earliest rows.'
    end as problem
from extent
cross join clock
cross join settings
