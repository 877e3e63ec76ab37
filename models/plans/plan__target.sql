{{ config(enabled=attrition.is_on('forecast')) }}

{# The most that a scenario accepts, so that every answer can be given back as one. #}
{% set largest_multiplier = 10 %}
{% set decimals = 4 %}

with settings as (
    select * from {{ ref('attrition', 'settings') }}
),

summary as (
    select * from {{ ref('attrition', 'forecast__summary') }}
    where is_all_segments
),

-- A company's target counts all its revenue, which goes by another name if some has no customer.
revenue as (
    select coalesce(max(case when without_customer != 0 then metric end), 'revenue') as metric
    from summary
),

-- Revenue is summed over the horizon. The others are levels, read in its last period.
outlooks as (
    select
        'revenue' as metric,
        summary.metric as forecast_metric,
        settings.target_revenue as target,
        1 as first_horizon,
        summary.first_period,
        summary.last_period,
        summary.forecast,
        summary.lower,
        summary.upper
    from summary
    inner join revenue on summary.metric = revenue.metric
    cross join settings
    cross join {{ ref('attrition', 'customer_clock') }} as clock
    -- With no amounts in the data, revenue is unknown rather than nothing.
    where clock.has_revenue or summary.forecast != 0
    union all
    select
        summary.metric,
        summary.metric as forecast_metric,
        case summary.metric
            when 'active_customers' then settings.target_active_customers
            when 'mrr' then settings.target_mrr
        end as target,
        summary.periods as first_horizon,
        summary.last_period as first_period,
        summary.last_period,
        summary.last_period_forecast as forecast,
        summary.last_period_lower as lower,
        summary.last_period_upper as upper
    from summary
    cross join settings
),

targets as (
    select * from outlooks
    where target is not null
),

cells as (
    select cells.*
    from {{ ref('attrition', 'plan_cells') }} as cells
    inner join targets on cells.metric = targets.metric and cells.horizon >= targets.first_horizon
),

parts as (
    select
        cells.metric,
        {{ attrition.exact_sum('case when cells.joins_in > 0 then cells.amount end') }} as from_new,
        {{ attrition.exact_sum(
            'case when cells.horizon = settings.horizon then cells.new_customers end'
        ) }} as new_customers,
        {{ attrition.exact_sum('cells.amount * (' ~ attrition.churn_effect(0) ~ ' - 1)') }}
            as gain_with_no_churn
    from cells
    cross join settings
    group by cells.metric
),

digits as (
    select {{ attrition.integer_range(0, 9) }} as digit
),

-- The highest churn that reaches the target is found a digit at a time, in units of the last digit.
churn_to_0_digits as (
    select
        metric,
        target - forecast as shortfall,
        0 as churn_units
    from targets
),

{% for place in range(decimals + 1) %}
    {% set tried = '(found.churn_units + digits.digit * ' ~ 10 ** (decimals - place) ~ ')' %}
    {% set effect = attrition.churn_effect(tried ~ ' / 1e' ~ decimals) %}
    reaching_{{ place }} as (
        select
            found.metric,
            found.shortfall,
            {{ tried }} as churn_units
        from churn_to_{{ place }}_digits as found
        cross join digits
        inner join cells on found.metric = cells.metric
        group by found.metric, found.shortfall, found.churn_units, digits.digit
        having {{ attrition.exact_sum('cells.amount * (' ~ effect ~ ' - 1)') }} >= found.shortfall
    ),

    churn_to_{{ place + 1 }}_digits as (
        select
            metric,
            shortfall,
            max(churn_units) as churn_units
        from reaching_{{ place }}
        group by metric, shortfall
    ),
{% endfor %}

solved as (
    select
        targets.*,
        parts.new_customers,
        targets.forecast + parts.gain_with_no_churn as with_no_churn,
        churn.churn_units / 1e{{ decimals }} as churn_needed,
        case
            when parts.from_new > 0
                then 1 + (targets.target - targets.forecast) / nullif(parts.from_new, 0)
        end as exact_acquisition,
        case
            when targets.metric != 'active_customers' and targets.forecast > 0
                then targets.target / nullif(targets.forecast, 0)
        end as exact_price,
        case
            when targets.target > targets.forecast then targets.upper - targets.forecast
            else targets.forecast - targets.lower
        end as reach_of_interval
    from targets
    inner join parts on targets.metric = parts.metric
    left join churn_to_{{ decimals + 1 }}_digits as churn on targets.metric = churn.metric
),

rounded as (
    select
        *,
        -- Up, even from a round figure, which might fall short by a last bit.
        {% for lever in ['acquisition', 'price'] %}
            case
                when exact_{{ lever }} <= {{ largest_multiplier }}
                    then
                        greatest(ceil(exact_{{ lever }} * 1e{{ decimals }} + 1e-6), 0)
                        / 1e{{ decimals }}
            end as {{ lever }}_needed,
        {% endfor %}
        -- A logistic curve through the interval: 90% at its lower end, and 10% at its upper.
        case
            when reach_of_interval > 0
                then
                    1 / (1 + power(
                        9, least((target - forecast) / nullif(reach_of_interval, 0), 99)
                    ))
            when reach_of_interval = 0 then case when target > forecast then 0 else 1 end
        end as chance
    from solved
)

select
    forecast_metric as metric,
    first_period,
    last_period,
    target,
    forecast,
    lower,
    upper,
    chance,
    case
        when target <= forecast then 'on_track'
        when acquisition_needed is not null and churn_needed is not null then 'either_lever'
        when acquisition_needed is not null then 'acquisition_only'
        when churn_needed is not null then 'retention_only'
        when with_no_churn is not null then 'impossible'
    end as verdict,
    acquisition_needed,
    new_customers,
    new_customers * acquisition_needed as new_customers_needed,
    churn_needed,
    with_no_churn,
    price_needed
from rounded
order by metric
