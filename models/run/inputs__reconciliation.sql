{% set steps = {
    'churn': 'customer_reconciliation',
    'triangle': 'cohort_reconciliation',
    'ledger': 'audit_reconciliation',
} %}

-- depends_on: {{ ref('attrition', 'settings') }}
with outcomes as (
    select
        '' as input,
        '' as status,
        '' as reason,
        cast(0 as bigint) as row_count,
        cast(0 as double) as revenue
    where false
    {% for domain, step in steps.items() if attrition.is_on(domain) %}
        union all
        select
            input,
            status,
            reason,
            row_count,
            revenue
        from {{ ref('attrition', step) }}
    {% endfor %}
)

select
    *,
    row_count / nullif(sum(row_count) over (partition by input), 0) as share_of_rows
from outcomes
order by input asc, status desc, reason asc
