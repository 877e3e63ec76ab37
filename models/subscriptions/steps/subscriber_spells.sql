{{ config(enabled=attrition.is_on('churn')) }}

{% set spell = 'segment, customer_id, spell_starts_on' %}

with cycles as (
    select
        *,
        row_number() over (partition by {{ spell }} order by starts_on asc, mrr desc, plan asc) = 1
            as is_first,
        row_number() over (
            partition by {{ spell }}
            order by ends_on desc nulls first, mrr desc, plan asc, churn_reason asc nulls last
        ) = 1 as is_last,
        count(failed_on) over (partition by segment) > 0 as are_failures_recorded
    from {{ ref('attrition', 'subscription_cycles') }}
),

explained as (
    select
        *,
        case
            when {{ attrition.is_failed_payment('churn_reason') }} then 'failed_payment'
            when churn_reason is not null or notice_on < ends_on then 'voluntary'
            when failed_on is not null then 'failed_payment'
            when are_failures_recorded then 'voluntary'
        end as churn_kind
    from cycles
)

select
    segment,
    customer_id,
    spell_starts_on as starts_on,
    min(case when is_last then ends_on end) as ends_on,
    bool_or(is_return) as is_return,
    spell_starts_on = max(spell_starts_on) over (partition by segment, customer_id) as is_latest,
    sum(case when ends_on is null then mrr else 0 end) as mrr,
    sum(case when starts_on = spell_starts_on then mrr else 0 end) as first_mrr,
    {% for column in ['plan', 'billing_interval'] %}
        min(case when is_first then {{ column }} end) as first_{{ column }},
    {% endfor %}
    {% for column in ['plan', 'billing_interval', 'mrr'] %}
        min(case when is_last then {{ column }} end) as last_{{ column }},
    {% endfor %}
    min(case when is_last and ends_on is not null then churn_kind end) as churn_kind,
    min(case when is_last and ends_on is not null then coalesce(churn_reason, churn_kind) end)
        as churn_reason
from explained
group by {{ spell }}
