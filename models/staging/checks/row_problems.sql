{{ config(enabled=attrition.is_on('churn'), post_hook="{{ attrition.stop_on_problem() }}") }}

{% set may_leave_rows_out = attrition.activity_key('keep')
    or attrition.activity_key('revenue_per') == 'order' %}
{% set columns = attrition.activity_key('columns') %}
{% set is_refunded_named = columns is mapping
    and ('refunded' in columns or 'refunded_at' in columns) %}

with kept as (
    select
        count(case when coalesce(set_aside_reason, 'no_customer') = 'no_customer' then 1 end)
            as row_count,
        min(case when set_aside_reason = 'not_kept' then not_kept_for end) as not_kept_for,
        min(case
            when occurred_on is null and coalesce(set_aside_reason, 'no_customer') = 'no_customer'
                then 'row ' || source_row || ' of ' || source_name
        end) as undated_place
    from {{ ref('attrition', 'screened_activity') }}
    -- Otherwise loading has found a date on every row.
    where {{ 'true' if may_leave_rows_out else 'false' }}
),

-- A column that is read only for its header may hold a flag, or refunds that are rows too.
unasked_refunds as (
    select
        stored_id,
        amount,
        refund
    from {{ ref('attrition', 'screened_activity') }}
    where
        {{ not is_refunded_named }} and has_refunds
        and refund is not null and set_aside_reason is null
),

refund_rows as (
    select distinct
        stored_id,
        -amount as refund
    from {{ ref('attrition', 'screened_activity') }}
    where {{ not is_refunded_named }} and has_refunds and amount < 0 and set_aside_reason is null
),

refunds as (
    select
        bool_and(unasked_refunds.refund = 1 and unasked_refunds.amount > 1) as is_a_flag,
        2 * count(refund_rows.refund) > count(*) as are_rows_too
    from unasked_refunds
    left join refund_rows
        on
            unasked_refunds.stored_id = refund_rows.stored_id
            and unasked_refunds.refund = refund_rows.refund
),

-- This is the same on every row of an input.
found as (
    select bool_or(has_currency) as has_currency
    from (
        (select has_currency from {{ ref('attrition', 'loaded_activity') }} limit 1) -- noqa: AM09
        union all
        select has_currency from {{ ref('attrition', 'loaded_subscriptions') }}
    ) as flags
)

select
    case
        when kept.row_count = 0 and kept.not_kept_for is not null
            then
                'attrition_activity: `keep` leaves no row. Some have ' || kept.not_kept_for
                || '. List the values that count as the file writes them.'
        when kept.undated_place is not null
            then
                'attrition_activity: column occurred_at is empty in ' || kept.undated_place
                || '. Fill it in, or remove the row.'
        when refunds.is_a_flag
            then
                'attrition_activity: column refunded holds only 0 and 1, which would pass for '
                || 'amounts. Map `refunded` to the column of refunded amounts or, to leave out '
                || 'whole rows, name this column under `keep`, as in '
                || '`keep: {refunded: [false]}`.'
        when refunds.are_rows_too
            then
                'attrition_activity: the refunds in column refunded are negative rows too, and '
                || 'would count twice. Add `ignore: [refunded]` or, if they are other refunds, '
                || '`refunded: refunded` under columns.'
        when {{ var('attrition_exchange_rates', none) is not none }} and not found.has_currency
            then
                'attrition_exchange_rates would convert nothing, since no input has a '
                || 'column currency. Say which one it is with `columns: {currency: YOUR HEADER}`.'
    end as problem
from kept
cross join refunds
left join found on true
