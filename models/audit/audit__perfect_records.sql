{{ config(enabled=attrition.is_on('audit')) }}

with records as (
    select * from {{ ref('attrition', 'audit_records') }}
),

pool as (
    select * from {{ ref('attrition', 'audit_pool') }}
),

banded as (
    select
        records.n,
        case when records.n < 5 then 'under_5' else '5_or_more' end as band,
        power(pool.full_hit_share, records.n) as chance,
        records.hits = records.n as is_perfect
    from records
    cross join pool
    where records.n > 0
)

select
    band,
    count(*) as models,
    {{ attrition.ordered_aggregate('sum', 'chance', 'n') }} as expected_perfect,
    count(case when is_perfect then 1 end) as observed_perfect
from banded
group by band
order by band desc
