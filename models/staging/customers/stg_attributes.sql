{{ config(enabled=attrition.is_on('churn')) }}

with starts as (
    select * from {{ ref('attrition', 'customer_starts') }}
),

records as (
    select * from {{ ref('attrition', 'customer_records') }}
),

-- The first select gives the columns their types when no attribute is listed.
stacked as (
    select
        segment,
        customer_id,
        '' as attribute,
        '' as attribute_value
    from records
    where false
    {% for attribute in attrition.listed_columns('customers', 'attributes') %}
        union all
        select
            segment,
            customer_id,
            {{ attrition.text_literal(attribute) }} as attribute,
            attribute_{{ loop.index }} as attribute_value
        from records
    {% endfor %}
)

select
    starts.segment,
    starts.customer_id,
    stacked.attribute,
    stacked.attribute_value,
    case
        when abs(try_cast(stacked.attribute_value as double)) < cast('infinity' as double)
            then try_cast(stacked.attribute_value as double)
    end as attribute_number
from starts
inner join stacked
    on
        starts.customer_id = stacked.customer_id
        and starts.record_segment is not distinct from stacked.segment
where starts.has_record
