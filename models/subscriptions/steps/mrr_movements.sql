{{ config(enabled=attrition.is_on('cohorts')) }}

{% set lookbacks = {'now': 0, 'before': 1, 'year_ago': 'settings.periods_per_year'} %}
{# What each movement counts, under the plan that the customer had at that time. #}
{% set by_plan = {
    'now': {
        'mrr': ('mrr_now is not null', 'mrr_now'),
        'new_mrr': ('is_new', 'mrr_now'),
        'opening_mrr': ('is_new and is_opening_cohort', 'mrr_now'),
        'reactivation_mrr': ('is_back', 'mrr_now'),
        'customers': ('mrr_now is not null', 1),
        'new_customers': ('is_new', 1),
        'reactivated_customers': ('is_back', 1),
    },
    'before': {
        'previous_mrr': ('mrr_before is not null', 'mrr_before'),
        'expansion_mrr': ('mrr_now > mrr_before', 'mrr_now - mrr_before'),
        'contraction_mrr': ('mrr_now < mrr_before', 'mrr_before - mrr_now'),
        'churned_mrr': ('is_lost', 'mrr_before'),
        'voluntary_churned_mrr': ("is_lost and churn_kind = 'voluntary'", 'mrr_before'),
        'failed_payment_churned_mrr': ("is_lost and churn_kind = 'failed_payment'", 'mrr_before'),
        'previous_customers': ('mrr_before is not null', 1),
        'churned_customers': ('is_lost', 1),
    },
    'year_ago': {
        'mrr_year_ago': ('mrr_year_ago is not null', 'mrr_year_ago'),
        'net_retained_mrr': ('mrr_year_ago is not null', 'coalesce(mrr_now, 0)'),
        'gross_retained_mrr': (
            'mrr_year_ago is not null', 'least(coalesce(mrr_now, 0), mrr_year_ago)'
        ),
    },
} %}

with settings as (
    select * from {{ ref('attrition', 'settings') }}
),

held as (
    select
        *,
        min(period_index) over (partition by segment, customer_id) as first_index
    from {{ ref('attrition', 'subscriber_periods') }}
    where is_subscribed
),

-- Each period's end is seen again from the next period, and from a year later.
shifted as (
    {% for name, periods in lookbacks.items() %}
        select
            held.segment,
            held.customer_id,
            held.cohort_index,
            held.first_index,
            held.period_index + {{ periods }} as period_index,
            '{{ name }}' as lookback,
            held.mrr,
            held.plan
        from held
        cross join settings
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

compared as (
    select
        segment,
        customer_id,
        cohort_index,
        first_index,
        {% for name in lookbacks %}
            max(case when lookback = '{{ name }}' then mrr end) as mrr_{{ name }},
            max(case when lookback = '{{ name }}' then plan end) as plan_{{ name }},
        {% endfor %}
        period_index
    from shifted
    group by segment, customer_id, cohort_index, first_index, period_index
),

departures as (
    select
        spells.segment,
        spells.customer_id,
        {{ attrition.period_index('spells.ends_on') }} as period_index,
        max_by(spells.churn_kind, spells.ends_on) as churn_kind
    from {{ ref('attrition', 'subscriber_spells') }} as spells
    cross join settings
    where spells.churn_kind is not null
    group by spells.segment, spells.customer_id, {{ attrition.period_index('spells.ends_on') }}
),

moved as (
    select
        compared.*,
        departures.churn_kind,
        sizes.is_opening_cohort,
        compared.period_index = compared.first_index as is_new,
        compared.mrr_now is not null and compared.mrr_before is null
        and compared.period_index > compared.first_index as is_back,
        compared.mrr_now is null and compared.mrr_before is not null as is_lost
    from compared
    inner join {{ ref('attrition', 'cohort_sizes') }} as sizes
        on compared.segment = sizes.segment and compared.cohort_index = sizes.cohort_index
    left join departures
        on
            compared.segment = departures.segment and compared.customer_id = departures.customer_id
            and compared.period_index = departures.period_index
),

{% for time, measures in by_plan.items() %}
    plans_{{ time }} as (
        select
            segment,
            plan_{{ time }} as plan,
            {% for name, (condition, amount) in measures.items() %}
                sum(case when {{ condition }} then {{ amount }} else 0 end) as {{ name }},
            {% endfor %}
            period_index
        from moved
        where plan_{{ time }} is not null
        group by segment, plan_{{ time }}, period_index
    ),
{% endfor %}

firsts as (
    select
        segment,
        plan,
        min(period_index) as first_index
    from held
    group by segment, plan
),

-- Bills show nobody who was last billed before the data began. A subscriptions file does.
periods as (
    select
        segments.segment,
        periods.period_index,
        periods.period,
        segments.has_price_history,
        periods.period_index <= clock.last_complete_period_index
        and (segments.source = 'subscriptions' or not periods.is_partial_first) as is_complete
    from {{ ref('attrition', 'subscription_segments') }} as segments
    cross join {{ ref('attrition', 'customer_clock') }} as clock
    inner join {{ ref('attrition', 'periods') }} as periods
        on clock.as_of_period_index >= periods.period_index
)

select
    firsts.segment,
    firsts.plan,
    periods.period,
    periods.is_complete,
    periods.is_complete and coalesce(year_ago.is_complete, false) as is_year_complete,
    {% for time, measures in by_plan.items() %}
        {% for name in measures %}
            coalesce(plans_{{ time }}.{{ name }}, 0) as {{ name }},
        {% endfor %}
    {% endfor %}
    periods.has_price_history
from firsts
cross join settings
inner join periods
    on firsts.segment = periods.segment and firsts.first_index <= periods.period_index
left join periods as year_ago
    on
        periods.segment = year_ago.segment
        and periods.period_index - settings.periods_per_year = year_ago.period_index
{% for time in by_plan %}
    left join plans_{{ time }}
        on
            firsts.segment = plans_{{ time }}.segment and firsts.plan = plans_{{ time }}.plan
            and periods.period_index = plans_{{ time }}.period_index
{% endfor %}
