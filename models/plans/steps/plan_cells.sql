{{ config(enabled=attrition.is_on('forecast')) }}

{% set metrics = "('active_customers', 'revenue', 'mrr')" %}

with settings as (
    select * from {{ ref('attrition', 'settings') }}
),

totals as (
    select * from {{ ref('attrition', 'forecast__totals') }}
    where metric in {{ metrics }}
),

forecasts as (
    select * from {{ ref('attrition', 'forecast__cohorts') }}
    where metric in {{ metrics }}
),

history as (
    select * from {{ ref('attrition', 'cohort_cells') }}
    where metric in {{ metrics }} and is_complete
),

cohorts as (
    select
        segment,
        cohort,
        bool_or(is_opening_cohort) as is_opening_cohort,
        -- A ready-made triangle has no sizes.
        coalesce(max(cohort_size), 1) as cohort_size,
        row_number() over (partition by segment order by cohort desc) as recency
    from history
    group by segment, cohort
),

lives as (
    select
        segment,
        metric,
        cohort,
        age,
        value
    from history
    union all
    select
        segment,
        metric,
        cohort,
        age,
        forecast as value
    from forecasts
),

-- What one customer brings at each age, from the latest year of cohorts.
curves as (
    select
        lives.segment,
        lives.metric,
        lives.age,
        {{ attrition.exact_sum('lives.value') }} / sum(cohorts.cohort_size) as per_customer
    from lives
    inner join cohorts on lives.segment = cohorts.segment and lives.cohort = cohorts.cohort
    cross join settings
    where
        cohorts.recency <= settings.periods_per_year
        and (not cohorts.is_opening_cohort or cohorts.recency = 1)
    group by lives.segment, lives.metric, lives.age
),

arrivals as (
    select
        segment,
        horizon,
        max(new_customers) as new_customers
    from totals
    group by segment, horizon
),

to_come as (
    select
        totals.segment,
        totals.metric,
        totals.horizon,
        totals.new_cohorts,
        arrivals.horizon as joins_in,
        arrivals.new_customers,
        coalesce(curves.per_customer, 0) as per_customer,
        -- Never zero, so that a period's amount can always be shared out.
        greatest(arrivals.new_customers, 1e-3) * greatest(curves.per_customer, 1e-6) as weight
    from totals
    inner join arrivals on totals.segment = arrivals.segment and totals.horizon >= arrivals.horizon
    left join curves
        on
            totals.segment = curves.segment
            and totals.metric = curves.metric
            and totals.horizon - arrivals.horizon = curves.age
),

-- The forecast gives one amount for all cohorts to come, which is shared among them.
shared_out as (
    select
        *,
        new_cohorts * weight / sum(weight) over (
            partition by segment, metric, horizon order by joins_in
            rows between unbounded preceding and unbounded following
        ) as amount
    from to_come
),

cells as (
    select
        forecasts.segment,
        forecasts.metric,
        forecasts.cohort,
        0 as joins_in,
        forecasts.horizon,
        forecasts.age,
        coalesce(cohorts.is_opening_cohort, false) as is_opening_cohort,
        forecasts.forecast as amount,
        cast(null as double) as new_customers,
        cast(null as double) as amount_per_customer,
        -- On average, a period's orders fall halfway through it.
        case when forecasts.horizon = 1 then 0.5e0 else 1 end as periods_passed
    from forecasts
    left join cohorts on forecasts.segment = cohorts.segment and forecasts.cohort = cohorts.cohort
    union all
    select
        segment,
        metric,
        cast(null as date) as cohort,
        joins_in,
        horizon,
        horizon - joins_in as age,
        false as is_opening_cohort,
        amount,
        new_customers,
        case when new_customers >= 1 then amount / new_customers else per_customer end
            as amount_per_customer,
        case
            when horizon > joins_in then 1
            when metric != 'revenue' then 0
            -- Only repeat orders can be lost in a customer's first period. They are about half a
            -- later period's, and come a third of a period after the first order.
            else least(1, coalesce(
                lead(weight) over by_age / (2 * weight), 0
            )) / 3
        end as periods_passed
    from shared_out
    window by_age as (partition by segment, metric, joins_in order by horizon)
),

rated as (
    select
        {% for name in ['so_far', 'now'] %}
            case
                when cells.metric = 'active_customers' then {{ name }}.customers_rate
                else {{ name }}.revenue_rate
            end as rate_{{ name }},
        {% endfor %}
        cells.*
    from cells
    cross join settings
    {% for name, age in {'so_far': 'cells.age - 1', 'now': 'cells.age'}.items() %}
        left join {{ ref('attrition', 'plan_leaving') }} as {{ name }}
            on
                cells.segment = {{ name }}.segment
                and {{ attrition.age_band(age, 'cells.is_opening_cohort') }} = {{ name }}.band
    {% endfor %}
),

-- The log of the share of each amount that leaving has cost since the forecast began. A rate falls
-- with age if customers settle in, and the sum of the rates is then right. It also falls if the
-- restless leave first, and the latest rate is then right. Cohorts cannot tell the two apart.
-- The second counts double, as the one that the usual models of buying, such as BG/NBD, assume.
exposed as (
    select
        *,
        (
            sum(periods_passed * rate_so_far) over by_age
            + 2 * rate_now * sum(periods_passed) over by_age
        ) / 3 as exposure
    from rated
    window by_age as (partition by segment, metric, cohort, joins_in order by horizon)
),

-- Subscribers leave at renewals, so their projection is rerun to say what churn costs.
renewals as (
    {% if attrition.is_on('cohorts') %}
        select
            fit.segment,
            fit.metric,
            fit.horizon,
            fit.kind = 'lever_new' as is_new,
            fit.exposure,
            fit.bend
        from {{ ref('attrition', 'subscription_fit') }} as fit
        inner join {{ ref('attrition', 'subscription_segments') }} as segments
            on fit.segment = segments.segment and (segments.is_subscription or fit.metric = 'mrr')
        where fit.kind in ('lever_existing', 'lever_new')
    {% else %}
        select
            segment,
            metric,
            horizon,
            false as is_new,
            exposure,
            0 as bend
        from exposed
        where false
    {% endif %}
)

select
    exposed.segment,
    exposed.metric,
    exposed.cohort,
    exposed.joins_in,
    exposed.horizon,
    exposed.amount,
    exposed.new_customers,
    exposed.amount_per_customer,
    coalesce(
        renewals.exposure,
        exposed.exposure,
        -- Beside segments that have a rate, one with none stays as it is, so that totals are whole.
        case when count(coalesce(renewals.exposure, exposed.exposure)) over () > 0 then 0 end
    ) as exposure,
    coalesce(renewals.bend, 0) as bend
from exposed
left join renewals
    on
        exposed.segment = renewals.segment
        and exposed.metric = renewals.metric
        and (exposed.joins_in > 0) = renewals.is_new
        and exposed.horizon - greatest(exposed.joins_in - 1, 0) = renewals.horizon
