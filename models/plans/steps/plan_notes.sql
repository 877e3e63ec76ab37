{{ config(enabled=attrition.is_on('forecast'), materialized='view') }}

with settings as (
    select * from {{ ref('attrition', 'settings') }}
),

leaving as (
    select
        segment,
        max(exposure) as exposure
    from {{ ref('attrition', 'plan_cells') }}
    group by segment
),

goals as (
    {% for metric in ['revenue', 'active_customers', 'mrr'] %}
        select
            '{{ metric }}' as metric,
            target_{{ metric }} as target
        from settings
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

notes as (
    select
        segment,
        case
            when exposure is null
                then
                    'How fast customers leave cannot be measured yet, so there is no scenario or '
                    || 'target that changes churn.'
            else 'No lasting fall in customers is seen, so a change of churn changes nothing here.'
        end as reason,
        case when exposure is null then 'A cohort with three complete periods.' end as needed
    from leaving
    where coalesce(exposure, 0) = 0

    union all
    select
        null as segment,
        'There is no forecast of ' || goals.metric || ' to compare with the target.' as reason,
        case goals.metric
            when 'mrr' then 'Subscriptions.'
            when 'revenue' then 'Amounts in the data, or more history.'
            else 'More history.'
        end as needed
    from goals
    left join {{ ref('attrition', 'plan__target') }} as answers
        on goals.metric = {{ attrition.cohort_metric('answers.metric') }}
    where goals.target is not null and answers.metric is null

    {% if attrition.is_on('cohorts') %}
        {% set payback = ref('attrition', 'plan__payback') %}
        {% set spend = ref('attrition', 'plan_spend') %}
        union all
        select
            null as segment,
            'Payback counts all revenue as profit, so it looks sooner than it is.' as reason,
            'attrition_margin, such as 0.6.' as needed
        from settings
        where settings.margin is null and (select count(*) from {{ payback }}) > 0

        union all
        select
            null as segment,
            'No customer came by the channel "' || channel || '", though it has spend.' as reason,
            'The same names for channels in the spend and in the customers'' data.' as needed
        from {{ payback }}
        group by channel
        having sum(customers) = 0

        {% if attrition.channel_breakdown(attrition.breakdown_names()) is none %}
            union all
            select
                null as segment,
                'Nothing says which channel brought each customer, so payback is for all channels '
                || 'together.' as reason,
                '`by: YOUR HEADER` in attrition_acquisition_cost.' as needed
            from {{ spend }}
            having count(channel) > 0
        {% endif %}

        union all
        select
            spend.segment,
            'Spend in ' || count(distinct spend.cohort) || ' of the past periods brought no new '
            || 'customer here, and is in no cohort''s payback.' as reason,
            null as needed
        from {{ spend }} as spend
        inner join {{ ref('attrition', 'periods') }} as periods on spend.cohort = periods.period
        left join {{ ref('attrition', 'cohort_sizes') }} as sizes
            on spend.cohort = sizes.cohort and coalesce(spend.segment = sizes.segment, true)
        where periods.is_complete and spend.spend > 0 and sizes.cohort is null
        group by spend.segment
    {% endif %}
)

select
    'plans' as part,
    segment,
    reason,
    cast(needed as string) as needed
from notes
