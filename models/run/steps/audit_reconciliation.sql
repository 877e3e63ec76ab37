{{ config(enabled=attrition.is_on('ledger')) }}

with staged as (
    select
        'models' as input,
        cast(null as string) as reason,
        copies
    from {{ ref('attrition', 'stg_models') }}

    union all

    -- The invariants read every entry, whatever the as-of date.
    select
        'ledger' as input,
        cast(null as string) as reason,
        copies
    from {{ ref('attrition', 'stg_ledger') }}

    {% if attrition.is_on('audit') %}
        union all

        select
            'predictions' as input,
            case
                when predictions.created_on > clock.as_of then 'after_as_of'
                when not predictions.settled then 'not_settled'
                when not predictions.is_graded then 'no_hit'
            end as reason,
            predictions.copies
        from {{ ref('attrition', 'stg_predictions') }} as predictions
        cross join {{ ref('attrition', 'audit_clock') }} as clock
    {% endif %}
),

counted as (
    select
        input,
        reason,
        count(*) as row_count
    from staged
    group by input, reason

    union all

    select
        input,
        'duplicate' as reason,
        sum(copies - 1) as row_count
    from staged
    where copies > 1
    group by input
)

select
    input,
    case when reason is null then 'used' else 'set_aside' end as status,
    coalesce(reason, 'used') as reason,
    cast(row_count as bigint) as row_count,
    cast(null as double) as revenue
from counted
