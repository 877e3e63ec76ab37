{{ config(enabled=attrition.is_on('churn'), post_hook="{{ attrition.stop_on_problem() }}") }}

with settings as (
    select * from {{ ref('attrition', 'settings') }}
),

rates as (
    select * from {{ ref('attrition', 'exchange_rates') }}
),

amounts as (
    select
        currency,
        occurred_on,
        not_kept_for is null and not is_after_as_of and (amount != 0 or refund != 0) as counts
    from {{ ref('attrition', 'segmented_activity') }}
    where currency is not null
    union all
    select
        currency,
        priced_on as occurred_on,
        true as counts
    from {{ ref('attrition', 'subscription_records') }}
    where currency is not null and amount is not null and outcome = 'used'
),

days as (
    select
        currency,
        occurred_on,
        count(case when counts then 1 end) as rows_that_count
    from amounts
    group by currency, occurred_on
),

rated as (
    select
        days.*,
        rates.rate,
        rates.rate is null and days.rows_that_count > 0 as lacks_rate
    from days
    cross join settings
    left join rates
        on
            days.currency = rates.currency
            and days.occurred_on >= rates.valid_from
            and coalesce(days.occurred_on < rates.replaced_on, true)
    where days.currency is distinct from settings.currency
),

unrated as (
    select
        currency,
        min(occurred_on) as first_day,
        row_number() over (order by sum(rows_that_count) desc, currency asc) as position
    from rated
    where lacks_rate
    group by currency
),

lacking as (
    select
        count(*) as currency_count,
        min_by(currency, position) as commonest,
        {{ attrition.ordered_list('currency', 'position') }} as currencies,
        {{ attrition.ordered_list("currency || ' on or before ' || first_day", 'position') }}
            as days,
        {{ attrition.ordered_list(
            "case when position > 1 then currency || ': RATE' end", 'position'
        ) }} as other_rates
    from unrated
),

verdict as (
    select
        case
            when settings.currency is not null
                then
                    'attrition_exchange_rates has no rate for ' || lacking.days
                    || '. Say what one unit is worth in ' || settings.currency
                    || ', as in `attrition_exchange_rates: {' || lacking.commonest
                    || ': RATE}`, or in a file of dated rates.'
            when lacking.currency_count > 1
                then
                    'The column currency holds ' || lacking.currencies
                    || ', which cannot be added up. To convert them, give `attrition_currency: '
                    || lacking.commonest || '` and `attrition_exchange_rates: {'
                    || lacking.other_rates || '}`, with what one unit of each is worth, or a file '
                    || 'of dated rates. If the amounts are already in one currency, write '
                    || '`currency: null` under columns.'
        end as problem
    from lacking
    cross join settings
)

select
    rated.currency,
    rated.occurred_on,
    rated.rate,
    rated.rows_that_count,
    verdict.problem
from rated
left join verdict on true
-- With no attrition_currency, the one currency of the data has no rate, and names the results.
where rated.rate is not null or rated.lacks_rate or verdict.problem is not null
