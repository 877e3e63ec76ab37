{{ config(enabled=attrition.is_on('churn')) }}

with histories as (
    select distinct
        customer_key,
        is_sampled
    from {{ ref('attrition', 'customer_histories') }}
)

select
    spells.customer_key,
    attributes.attribute,
    attributes.attribute_value,
    attributes.attribute_number,
    coalesce(histories.is_sampled, false) as is_sampled
from {{ ref('attrition', 'stg_attributes') }} as attributes
inner join {{ ref('attrition', 'churn_spells') }} as spells
    on attributes.segment = spells.segment and attributes.customer_id = spells.customer_id
left join histories on spells.customer_key = histories.customer_key
