{{ config(enabled=attrition.is_on('periods'), post_hook="{{ attrition.stop_on_problem() }}") }}

{% set max_gap_years = 15 %}
{% set max_periods = 2000 %}
{% set max_segments = 500 %}
{% set unsuspected_segments = 50 %}
{% set max_cells = 20000000 %}
{% set other_column = 'Map `segment` to a column with fewer values, or write `segment: null` under '
    ~ 'columns to have one segment.' %}

with settings as (
    select * from {{ ref('attrition', 'settings') }}
),

clock as (
    select * from {{ ref('attrition', 'customer_clock') }}
),

dated_rows as (
    select
        'attrition_activity' as input_name,
        occurred_on as dated_on,
        segment,
        source_name,
        first_row as source_row,
        row_count
    from {{ ref('attrition', 'activity_days') }}
    union all
    select
        'attrition_customers' as input_name,
        cast(signed_up_at as date) as dated_on,
        segment,
        source_name,
        source_row,
        1 as row_count
    from {{ ref('attrition', 'loaded_customers') }}
    union all
    select
        'attrition_subscriptions' as input_name,
        cast(started_at as date) as dated_on,
        segment,
        source_name,
        source_row,
        1 as row_count
    from {{ ref('attrition', 'kept_subscriptions') }}
    where not_kept_for is null
    {% for day in ['cohort', 'period_end'] if attrition.is_on('triangle') %}
        union all
        select
            'attrition_cohorts' as input_name,
            {{ day }} as dated_on,
            segment,
            source_name,
            source_row,
            1 as row_count
        from {{ ref('attrition', 'stg_cohorts') }}
        where value is not null
    {% endfor %}
),

counted_days as (
    select
        dated_rows.input_name,
        dated_rows.source_name,
        dated_rows.segment,
        dated_rows.dated_on,
        sum(dated_rows.row_count) as row_count,
        min(dated_rows.source_row) as source_row
    from dated_rows
    cross join clock
    where dated_rows.dated_on <= clock.as_of or dated_rows.dated_on is null
    group by dated_rows.input_name, dated_rows.source_name, dated_rows.segment, dated_rows.dated_on
),

input_segments as (
    select
        input_name,
        count(distinct segment) as segment_count,
        min('"' || segment || '" in row ' || source_row || ' of ' || source_name) as example,
        row_number() over (order by count(distinct segment) desc, input_name asc) as place,
        case input_name
            {% for name in ['activity', 'customers', 'subscriptions', 'cohorts'] %}
                {% set columns = (attrition.input_config(name) or {}).get('columns') %}
                {% set header = (columns is mapping and columns.get('segment')) or 'segment' %}
                when 'attrition_{{ name }}' then {{ attrition.text_literal(header | string) }}
            {% endfor %}
        end as header
    from counted_days
    group by input_name
),

every_segment as (
    select count(distinct segment) as segment_count from counted_days
),

-- The input with most of them is the one to put right.
segments as (
    select
        every_segment.segment_count,
        inputs.input_name || ': column "' || inputs.header || '" is taken as the segment, and has '
        || inputs.segment_count || ' different values, such as ' || inputs.example
        || case
            when every_segment.segment_count > inputs.segment_count
                then '. With those of the other inputs there are ' || every_segment.segment_count
            else ''
        end as finding
    from every_segment
    left join input_segments as inputs on inputs.place = 1
),

-- Counted only where there are enough segments to suspect an id.
customers as (
    select count(distinct known.customer_id) as customer_count
    from (
        select
            cast(customer_id as string) as customer_id,
            occurred_at as dated_at
        from {{ ref('attrition', 'loaded_activity') }}
        union all
        select
            customer_id,
            signed_up_at as dated_at
        from {{ ref('attrition', 'loaded_customers') }}
        union all
        select
            customer_id,
            started_at as dated_at
        from {{ ref('attrition', 'kept_subscriptions') }}
    ) as known
    inner join segments on segments.segment_count > {{ unsuspected_segments }}
    inner join clock on coalesce(cast(known.dated_at as date) <= clock.as_of, true)
),

file_days as (
    select
        dated_on,
        sum(row_count) as row_count,
        'row ' || min(source_row) || ' of ' || source_name
        || ' (' || input_name || ', ' || dated_on || ')' as place
    from counted_days
    where dated_on is not null
    group by dated_on, source_name, input_name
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

-- The latest row sets the default as-of date, so one mistyped year would silence every customer.
clock_days as (
    select
        counted_days.dated_on,
        sum(counted_days.row_count) as row_count,
        min('row ' || counted_days.source_row || ' of ' || counted_days.source_name) as place
    from counted_days
    inner join clock on clock.has_activity = (counted_days.input_name = 'attrition_activity')
    inner join settings on settings.as_of is null
    where counted_days.dated_on is not null
    group by counted_days.dated_on
),

pauses as (
    select
        dated_on,
        place,
        lag(dated_on) over (order by dated_on) as previous_day,
        {{ attrition.days_between('lag(dated_on) over (order by dated_on)', 'dated_on') }}
            as pause_days,
        sum(row_count) over (order by dated_on desc) / sum(row_count) over () as later_share
    from clock_days
),

judged_pauses as (
    select
        *,
        later_share <= 0.005 and pause_days > greatest(60, 3 * max(pause_days) over (
            order by dated_on rows between 365 preceding and 1 preceding
        )) as is_stray
    from pauses
),

late_strays as (
    select
        min_by(
            place || ' is dated ' || dated_on || ', long after nearly all other rows, which end on '
            || previous_day || '. Correct it, or say which day is the last with attrition_as_of.',
            dated_on
        ) as problem
    from judged_pauses
    where is_stray
),

extent as (
    select
        min(dated_on) as first_day,
        min_by(place, dated_on) as first_place,
        min(case
            when {{ attrition.add_months('previous_day', 12 * max_gap_years) }} < dated_on
                then case when is_in_late_minority then place else previous_place end
        end) as stray_place
    from steps
),

sizes as (
    select
        extent.*,
        clock.as_of,
        settings.grain,
        clock.as_of_period_index - {{ attrition.period_index('extent.first_day') }} + 1
            as period_count
    from extent
    cross join clock
    cross join settings
)

select
    sizes.first_day,
    case
        when sizes.stray_place is not null
            then
                sizes.stray_place || ' is more than {{ max_gap_years }} years from the rest of '
                || 'the data. Correct or remove the stray rows.'
        when late_strays.problem is not null then late_strays.problem
        when sizes.period_count > {{ max_periods }}
            then
                'attrition_grain: there are more than {{ max_periods }} ' || sizes.grain
                || 's from ' || sizes.first_place || ' to ' || sizes.as_of
                || '. Use a longer grain, or remove the earliest rows.'
        when customers.customer_count between 1 and 2 * segments.segment_count - 1
            then
                segments.finding || '. With only ' || customers.customer_count
                || ' customers, that looks like an id. {{ other_column }}'
        when segments.segment_count > {{ max_segments }}
            then
                segments.finding || '. The limit is {{ max_segments }}, since each segment is '
                || 'forecast on its own. {{ other_column }} To compare many groups of customers, '
                || 'list their column under attrition_breakdowns.'
        when segments.segment_count * power(sizes.period_count, 2) / 2 > {{ max_cells }}
            then
                'attrition_grain: ' || segments.segment_count || ' segments over '
                || sizes.period_count || ' ' || sizes.grain || 's, from ' || sizes.first_place
                || ', make more than {{ max_cells }} cohort cells. Use a longer grain, or fewer '
                || 'segments.'
    end as problem
from sizes
cross join segments
cross join customers
cross join late_strays
