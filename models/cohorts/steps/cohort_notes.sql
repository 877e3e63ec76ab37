{{ config(enabled=attrition.is_on('forecast'), materialized='view') }}

with cells as (
    select * from {{ ref('attrition', 'cohort_cells') }}
),

notes as (
    select
        segment,
        'No cohort but the opening one has two complete periods in a row, so there are no decay '
        || 'diagnostics, and no retention curve past age 0.' as reason,
        'More history, or signed_up_at in attrition_customers.' as needed
    from cells
    group by segment
    having count(case when is_complete and not is_opening_cohort and age > 0 then 1 end) = 0

    {% if attrition.is_on('triangle') %}
        union all
        select
            null as segment,
            'The triangle has no cell that is complete by the as-of date.' as reason,
            'Values in periods that end on or before attrition_as_of.' as needed
        from cells
        having count(*) = 0

        union all
        select
            segment,
            'The triangle has no cell at age 0, which is a cohort''s own period.' as reason,
            'If its ages count from 1, subtract 1 from each.' as needed
        from cells
        group by segment
        having min(age) > 0

        union all
        select
            segment,
            'Cumulative cells that follow a missing one have no amount of their own: '
            || count(*) || '.' as reason,
            'The missing cells.' as needed
        from {{ ref('attrition', 'screened_cohorts') }}
        where outcome = 'follows_missing_cell'
        group by segment
    {% endif %}
)

select
    'cohorts' as part,
    segment,
    reason,
    needed
from notes
