{{ config(enabled=attrition.is_on('churn'), post_hook="{{ attrition.stop_on_problem() }}") }}

{% set is_minor = (attrition.input_config('subscriptions') or {}).get('minor_units') %}
{% set ended = '(wc )?(cancell?ed|expired|ended|churned|inactive|terminated|deleted|closed)' %}
{% set ending = 'non ?renewing|(wc )?pending cancel(lation)?|cancell?ing' %}
{% set halted = '(wc )?(unpaid|paused|suspended|on hold)' %}

with dated as (
    select
        subscriptions.source_name,
        subscriptions.source_row,
        subscriptions.segment,
        {{ attrition.email_in_lower_case('subscriptions.customer_id') }} as customer_id,
        subscriptions.subscription_id,
        subscriptions.plan,
        subscriptions.status,
        subscriptions.churn_reason,
        subscriptions.not_kept_for,
        subscriptions.written_interval,
        subscriptions.cycle_months,
        subscriptions.cycle_days,
        upper(subscriptions.currency) as currency,
        subscriptions.amount is null as is_amount_monthly,
        coalesce(
            cast(subscriptions.amount as double)
            * cast(coalesce(subscriptions.quantity, 1) as double),
            cast(subscriptions.monthly_revenue as double)
        )
        {% if is_minor %}
            * {{ attrition.minor_unit(
                'coalesce(upper(subscriptions.currency), settings.currency)'
            ) }}
        {% endif %}
            as amount,
        subscriptions.started_at,
        cast(greatest(subscriptions.started_at, subscriptions.trial_ends_at) as date) as paid_from,
        cast(subscriptions.renews_at as date) as renews_on,
        coalesce(
            cast(subscriptions.cancelled_at as date),
            case
                when
                    settings.as_of is null
                    and {{ attrition.matches_telling('subscriptions.status', ending) }}
                    then clock.as_of
            end
        ) as cancelled_on,
        cast(subscriptions.ended_at as date) as ended_on,
        {{ attrition.second_of_day('subscriptions.ended_at') }} in (0, 86399) as is_end_a_whole_day,
        {{ attrition.matches_telling('subscriptions.status', ended) }} as is_said_to_have_ended,
        {{ attrition.matches_telling('subscriptions.status', halted) }} as is_halted,
        {{ attrition.matches_telling('subscriptions.status', 'trial(ing)?|(in|on) trial') }}
        and subscriptions.trial_ends_at is null as is_in_undated_trial,
        clock.as_of,
        settings.as_of is null as is_as_exported
    from {{ ref('attrition', 'subscription_intervals') }} as subscriptions
    cross join {{ ref('attrition', 'customer_clock') }} as clock
    cross join {{ ref('attrition', 'settings') }} as settings
),

judged as (
    select
        *,
        case
            when not_kept_for is not null then 'not_kept'
            when cast(started_at as date) > as_of then 'after_as_of'
            when customer_id is null then 'no_customer'
            when subscription_id is not null and row_number() over copies > 1 then 'duplicate'
            when
                paid_from > as_of or ended_on <= paid_from or amount = 0 or is_in_undated_trial
                or (ended_on is null and cancelled_on < paid_from) then 'trial_or_free'
            else 'used'
        end as outcome,
        lag(amount) over copies as copy_amount,
        lag(ended_on) over copies as copy_ended_on,
        'row ' || source_row || ' of ' || source_name as place
    from dated
    window copies as (
        partition by customer_id, subscription_id, plan, started_at, not_kept_for
        order by source_name, source_row
    )
)

select
    segment,
    customer_id,
    subscription_id,
    plan,
    currency,
    amount,
    is_amount_monthly,
    cycle_months,
    cycle_days,
    paid_from,
    renews_on,
    -- Whether a later end is known is for the notice to say.
    case when cancelled_on <= as_of then cancelled_on end as notice_on,
    case
        when ended_on <= as_of or cancelled_on <= as_of then ended_on
    end as ended_on,
    is_end_a_whole_day,
    -- A status bears no date, so it tells of the day of the export and no earlier one.
    coalesce(
        ended_on is null and cancelled_on is null and is_said_to_have_ended
        and (renews_on <= as_of or is_as_exported),
        false
    ) as ends_at_renewal,
    coalesce(ended_on is null and is_halted, false) as is_halted,
    coalesce(is_as_exported and {{ attrition.matches_telling('status', 'past due') }}, false)
        as is_past_due,
    churn_reason,
    least(ended_on, as_of) as priced_on,
    outcome,
    not_kept_for,
    'attrition_subscriptions: ' || case
        when outcome in ('not_kept', 'after_as_of', 'no_customer') then null
        when started_at is null then 'column started_at is empty in ' || place || '. Fill it in.'
        when ended_on < cast(started_at as date)
            then
                place || ' ends on ' || ended_on || ', before it starts on '
                || cast(started_at as date) || '. Correct one of the two dates.'
        when
            outcome = 'duplicate'
            and (copy_amount is distinct from amount or copy_ended_on is distinct from ended_on)
            then
                'the copies of subscription "' || subscription_id || '", one of them in ' || place
                || ', disagree on their amount or end. Keep the latest or, if they are different '
                || 'items, write `subscription_id: null` under columns.'
        when outcome != 'used' then null
        when amount < 0 then place || ' has a negative amount. Give what the customer pays.'
        when written_interval is not null and cycle_months is null
            then
                place || ' has the interval "' || written_interval || '". Write day, week, month, '
                || 'quarter or year, with an interval_count of 1 or more.'
        when
            ended_on is null and cancelled_on is null and renews_on is null
            and (is_said_to_have_ended or is_halted)
            then
                place || ' has the status "' || status || '", and no date on which it ended. '
                || 'Say which column holds that with `columns: {ended_at: YOUR HEADER}`.'
    end as problem
from judged
