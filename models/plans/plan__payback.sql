{{ config(enabled=attrition.is_on('cohorts')) }}

{% set channel = attrition.channel_breakdown(attrition.breakdown_names()) %}
{% set same_row = 'segment, cohort, channel_key' %}

with settings as (
    select * from {{ ref('attrition', 'settings') }}
),

cohort_values as (
    select * from {{ ref('attrition', 'cohorts__customer_value') }}
),

-- Where one segment's new customers cannot be counted, the others would bear its share of spend.
unshared as (
    select distinct given.cohort
    from {{ ref('attrition', 'plan_spend') }} as given
    inner join {{ ref('attrition', 'cohort_sizes') }} as sizes on given.cohort = sizes.cohort
    where given.segment is null and sizes.is_opening_cohort
),

-- Here a null channel_key is all channels together.
spend as (
    select
        given.cohort,
        given.segment,
        given.channel,
        {{ 'cast(null as string)' if channel is none else 'lower(given.channel)' }} as channel_key,
        given.spend
    from {{ ref('attrition', 'plan_spend') }} as given
    left join unshared on given.cohort = unshared.cohort
    where unshared.cohort is null
),

lives as (
    select
        segment,
        cohort,
        cast(null as string) as channel_key,
        'all' as channel,
        age,
        is_forecast,
        cohort_size as customers,
        revenue
    from cohort_values
    where not is_opening_cohort
    {% if channel is not none %}
        union all
        select
            segment,
            cohort,
            lower(group_name) as channel_key,
            min(group_name) as channel,
            age,
            is_forecast,
            sum(customers) as customers,
            {{ attrition.exact_sum('revenue') }} as revenue
        from {{ ref('attrition', 'breakdown_cells') }}
        where
            breakdown = {{ attrition.text_literal(channel) }}
            and (select count(spend.channel_key) from spend) > 0
        group by segment, cohort, lower(group_name), age, is_forecast
    {% endif %}
),

joiners as (
    select * from lives
    where age = 0
),

-- Spend is shared among segments by the customers it brought each, or else by all their customers.
claims as (
    select
        spend.cohort,
        spend.segment as spend_segment,
        spend.channel,
        spend.channel_key,
        spend.spend,
        everyone.segment,
        everyone.customers as all_customers,
        coalesce(brought.customers, 0) as customers
    from spend
    inner join joiners as everyone
        on
            spend.cohort = everyone.cohort
            and coalesce(spend.segment = everyone.segment, true)
            and everyone.channel_key is null
    left join joiners as brought
        on
            everyone.segment = brought.segment
            and everyone.cohort = brought.cohort
            and spend.channel_key = brought.channel_key
),

shared_spend as (
    select
        segment,
        cohort,
        channel,
        channel_key,
        spend * coalesce(
            customers / nullif(sum(customers) over one_spend, 0),
            all_customers / sum(all_customers) over one_spend
        ) as cost
    from claims
    window one_spend as (partition by cohort, spend_segment, channel)
),

with_spend as (
    select distinct
        segment,
        cohort
    from shared_spend
),

charges as (
    select * from shared_spend
    where channel_key is not null
    union all
    select
        segment,
        cohort,
        'all' as channel,
        null as channel_key,
        cost
    from shared_spend
    union all
    -- A channel with customers and no spend is free, in a period for which spend is known.
    select
        joiners.segment,
        joiners.cohort,
        joiners.channel,
        joiners.channel_key,
        joiners.customers * coalesce(settings.cost_per_customer, 0) as cost
    from joiners
    cross join settings
    left join with_spend
        on joiners.segment = with_spend.segment and joiners.cohort = with_spend.cohort
    where settings.cost_per_customer is not null or with_spend.cohort is not null
),

costs as (
    select
        {{ same_row }},
        max(channel) as channel,
        {{ attrition.exact_sum('cost') }} as cost
    from charges
    group by {{ same_row }}
),

running as (
    select
        costs.*,
        lives.age,
        lives.is_forecast,
        lives.customers,
        coalesce(settings.margin, 1) as margin,
        12e0 / settings.periods_per_year as months_per_period,
        coalesce(settings.margin, 1) * lives.revenue as value
    from costs
    cross join settings
    left join lives
        on
            costs.segment = lives.segment
            and costs.cohort = lives.cohort
            and costs.channel_key is not distinct from lives.channel_key
),

compared as (
    select
        *,
        -- Rounded, so that a value equal to the cost is not short of it by a last bit.
        round({{ attrition.exact_sum(
            'value', '(partition by ' ~ same_row ~ ' order by age)'
        ) }} - cost, 6) < 0 as is_short
    from running
),

totalled as (
    select
        {{ same_row }},
        channel,
        cost,
        margin,
        months_per_period,
        coalesce(max(customers), 0) as customers,
        count(case when not is_forecast then 1 end) as observed_periods,
        -- Refunds can undo a payback, so it is the period after the last that falls short.
        coalesce(max(case when is_short then age end) + 2, 1) as periods_to_pay_back,
        {% for name, rows in {'observed': 'not is_forecast', 'forecast': 'is_forecast'}.items() %}
            {{ attrition.exact_sum('case when ' ~ rows ~ ' then value else 0 end') }}
                as {{ name }}_value,
        {% endfor %}
        count(age) as periods
    from compared
    group by {{ same_row }}, channel, cost, margin, months_per_period
)

select
    segment,
    cohort,
    channel,
    channel_key is null as is_all_channels,
    cast(customers as bigint) as customers,
    cost,
    cost / nullif(customers, 0) as cost_per_customer,
    margin,
    observed_periods * months_per_period as observed_months,
    observed_value,
    (periods - observed_periods) * months_per_period as forecast_months,
    forecast_value,
    (observed_value + forecast_value) / nullif(customers, 0) as value_per_customer,
    (observed_value + forecast_value) / nullif(cost, 0) as value_to_cost,
    case
        when periods_to_pay_back <= periods
            then case when cost = 0 then 0 else periods_to_pay_back * months_per_period end
    end as months_to_pay_back,
    case
        when periods_to_pay_back <= observed_periods then 'observed'
        when periods_to_pay_back <= periods then 'forecast'
        else 'not_within_forecast'
    end as payback
from totalled
-- With no amounts in the data, a value is unknown rather than nothing.
where (customers > 0 or cost > 0) and (select bool_or(paid.revenue != 0) from cohort_values as paid)
order by segment asc, cohort asc, is_all_channels desc, channel asc
