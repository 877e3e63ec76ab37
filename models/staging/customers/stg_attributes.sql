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
),

-- A cast alone would take the label 18_24 for a number on DuckDB, and 30d on Spark.
numbered as (
    select
        *,
        try_cast(regexp_extract(attribute_value, '^[-+.0-9eE]+$', 0) as double) as number
    from stacked
)

select
    starts.segment,
    starts.customer_id,
    numbered.attribute,
    numbered.attribute_value,
    case
        when abs(numbered.number) < cast('infinity' as double) then numbered.number
    end as attribute_number
from starts
inner join numbered
    on
        starts.customer_id = numbered.customer_id
        and starts.record_segment is not distinct from numbered.segment
where starts.has_record
