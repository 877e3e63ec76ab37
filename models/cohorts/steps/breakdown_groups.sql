{{ config(enabled=attrition.is_on('cohorts')) }}

{# As many as a reader can compare. #}
{% set most_groups = 20 %}
{% set names = attrition.breakdown_names() %}
{% set order_names = attrition.order_breakdowns() %}
{% set channel = attrition.channel_breakdown(names) %}

with customers as (
    -- An opening cohort's first orders may not be their first.
    select customers.*
    from {{ ref('attrition', 'stg_customers') }} as customers
    inner join {{ ref('attrition', 'cohorts__customer_value') }} as births
        on customers.segment = births.segment and customers.cohort = births.cohort
    where births.age = 0 and not births.is_opening_cohort
),

{% if order_names %}
    {% set counts %}
        coalesce(lines.set_aside_reason = 'further_order_line', true)
        and lines.not_kept_for is null and lines.amount >= 0
    {% endset %}
    -- Each step names the activity itself: DuckDB would hold all rows of a CTE that both read.
    first_orders as (
        select
            lines.segment,
            lines.stored_id,
            coalesce(
                min(case when lines.amount > 0 then lines.occurred_at end), min(lines.occurred_at)
            ) as occurred_at
        from {{ ref('attrition', 'screened_activity') }} as lines
        where {{ counts }}
        group by lines.segment, lines.stored_id
    ),

    first_lines as (
        select lines.*
        from {{ ref('attrition', 'screened_activity') }} as lines
        inner join first_orders
            on
                lines.segment = first_orders.segment
                and lines.stored_id = first_orders.stored_id
                and lines.occurred_at = first_orders.occurred_at
        where {{ counts }}
    ),
{% endif %}

candidates as (
    select
        segment,
        customer_id,
        attribute as breakdown,
        attribute_value as label,
        attribute_number as number,
        0 as amount
    from {{ ref('attrition', 'stg_attributes') }}
    {% if 'plan' not in order_names + attrition.listed_columns('customers', 'attributes') %}
        union all
        select
            segment,
            customer_id,
            'plan' as breakdown,
            first_plan as label,
            null as number,
            0 as amount
        from {{ ref('attrition', 'subscriber_spells') }}
        where not is_return
    {% endif %}
    {% for name in order_names %}
        union all
        select
            segment,
            cast(stored_id as string) as customer_id,
            {{ attrition.text_literal(name) }} as breakdown,
            breakdown_{{ loop.index }} as label,
            null as number,
            sum(amount) as amount
        from first_lines
        group by segment, stored_id, breakdown_{{ loop.index }}
    {% endfor %}
),

-- Where the lines of a first order differ, the value on which most was spent is the customer's.
ranked as (
    select
        *,
        row_number() over (
            partition by segment, customer_id, breakdown order by amount desc, label asc
        ) as position
    from candidates
    where label is not null
),

breakdowns as (
    select '' as breakdown
    where false
    {% for name in names %}
        union all
        select {{ attrition.text_literal(name) }} as breakdown
    {% endfor %}
),

labelled as (
    select
        customers.segment,
        customers.customer_id,
        customers.cohort,
        breakdowns.breakdown,
        coalesce(ranked.label, '(none)') as label,
        ranked.label is null or ranked.number is not null as may_be_number
    from customers
    cross join breakdowns
    left join ranked
        on
            customers.segment = ranked.segment
            and customers.customer_id = ranked.customer_id
            and breakdowns.breakdown = ranked.breakdown
            and ranked.position = 1
),

labels as (
    select
        segment,
        breakdown,
        label,
        row_number() over (partition by segment, breakdown order by count(*) desc, label asc)
            as position,
        label = '(none)' and count(*) over (partition by segment, breakdown) = 1 as is_empty,
        count(*) over (partition by segment, breakdown) > {{ most_groups }}
        and bool_and(bool_and(may_be_number)) over (partition by segment, breakdown) as is_measure
    from labelled
    group by segment, breakdown, label
),

paid_channels as (
    select distinct lower(channel) as channel_key from {{ ref('attrition', 'plan_spend') }}
)

select
    labelled.segment,
    labelled.customer_id,
    labelled.cohort,
    labelled.breakdown,
    case
        when labels.position <= {{ most_groups }} or paid_channels.channel_key is not null
            then labelled.label
        else '(other)'
    end as group_name
from labelled
inner join labels
    on
        labelled.segment = labels.segment
        and labelled.breakdown = labels.breakdown
        and labelled.label = labels.label
left join paid_channels
    on
        labelled.breakdown = {{ attrition.text_literal(channel or '') }}
        and lower(labelled.label) = paid_channels.channel_key
where
    not labels.is_empty
    {% if var('attrition_breakdowns', none) is none %}
        -- Unasked, a measure such as an age is left out: its values are no kinds of customer.
        and (not labels.is_measure or paid_channels.channel_key is not null)
    {% endif %}
