{{ config(enabled=attrition.is_on('churn')) }}

{% set quarters = range(1, 5) %}
{# Beyond three years a customer's own history says little, and discounting leaves less. #}
{% set lifetime_years = 3 %}
{# BG/NBD sees customers stop but not fade, and from a short history hardly that. Until a business
   shows its own figure, it keeps this share of what BG/NBD implies, as is typical of real ones. #}
{% set usual_correction = 0.85 %}

with customers as (
    select * from {{ ref('attrition', 'churn_customers') }}
    where not is_subscription
),

states as (
    select * from {{ ref('attrition', 'customer_states') }}
    where origin = 0
),

scores as (
    select * from {{ ref('attrition', 'churn_fit') }}
    where kind = 'score'
),

targets as (
    select * from {{ ref('attrition', 'customer_targets') }}
    where metric = 'revenue'
),

fitted as (
    select
        fit.*,
        histories.segment,
        histories.is_in_forecast
    from {{ ref('attrition', 'customer_fit') }} as fit
    inner join {{ ref('attrition', 'customer_histories') }} as histories
        on fit.customer_key = histories.customer_key and fit.week = histories.week
    where fit.week = 0
),

model_totals as (
    {% for quarter in quarters %}
        select
            segment,
            {{ quarter }} as quarter_ahead,
            {{ attrition.ordered_aggregate('sum', 'revenue_' ~ quarter, 'customer_key') }}
                as revenue
        from fitted
        where is_in_forecast
        group by segment
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

-- Days beyond the forecast's horizon keep the model's own level.
wanted_totals as (
    select
        model_totals.*,
        greatest(targets.forecast, 0) + (1 - targets.covered_share) * model_totals.revenue as wanted
    from model_totals
    inner join targets
        on
            model_totals.segment = targets.segment
            and model_totals.quarter_ahead = targets.quarter_ahead
    where model_totals.revenue > 0
),

{% for name, grain in {'segment_scales': 'segment', 'company_scales': none}.items() %}
    {{ name }} as (
        select
            {% for quarter in quarters %}
                {% set own = 'case when quarter_ahead = ' ~ quarter ~ ' then ' %}
                {{ attrition.ordered_aggregate('sum', own ~ 'wanted end', 'segment') }} / nullif(
                    {{ attrition.ordered_aggregate('sum', own ~ 'revenue end', 'segment') }}, 0
                ) as scale_{{ quarter }},
            {% endfor %}
            min(segment) as segment
        from wanted_totals
        {{ 'group by segment' if grain }}
    ),
{% endfor %}

-- Those who joined in the unfinished period are no part of the forecast for existing customers.
scaled as (
    select
        fitted.customer_key,
        fitted.silence_probability,
        {% for quarter in quarters %}
            fitted.revenue_{{ quarter }} * coalesce(
                segment_scales.scale_{{ quarter }},
                company_scales.scale_{{ quarter }},
                case when fitted.is_learnt or company_scales.scale_1 is not null then 1 end
            ) as revenue_{{ quarter }},
        {% endfor %}
        fitted.yearly_retention
    from fitted
    left join segment_scales on fitted.segment = segment_scales.segment and fitted.is_in_forecast
    cross join company_scales
),

-- With a monthly revenue and no orders, it is paid for as long as they stay.
known as (
    select
        customers.segment,
        customers.customer_id,
        customers.state,
        customers.last_active_on,
        customers.is_inferred,
        customers.customer_key,
        scaled.yearly_retention is not null as is_buyer,
        states.has_churned,
        states.usual_yearly_revenue,
        states.usual_gap_days,
        states.overdue_after_days,
        words.rhythm,
        coalesce(scaled.silence_probability, scores.probability) as churn_probability,
        {% for quarter in quarters %}
            coalesce(scaled.revenue_{{ quarter }}, case
                when not (clock.has_revenue and customers.segment_has_activity)
                    then
                        states.usual_yearly_revenue / 4 * (1 - scores.probability / 2)
                        * power(1 - scores.probability, {{ quarter - 1 }})
            end) as revenue_{{ quarter }},
        {% endfor %}
        -- BG/NBD learns from current customers alone, so dated churn comes on top of its decay.
        coalesce(scaled.yearly_retention, 1) * power(1 - coalesce(scores.probability, 0), 4)
            as yearly_retention
    from customers
    cross join {{ ref('attrition', 'customer_clock') }} as clock
    inner join states on customers.customer_key = states.customer_key
    inner join {{ ref('attrition', 'customer_words') }} as words
        on customers.customer_key = words.customer_key
    left join scaled on customers.customer_key = scaled.customer_key
    left join scores on customers.customer_key = scores.customer_key
),

-- The models say who keeps more of a year's revenue than others. How much is kept on the whole is
-- measured on earlier years. The row with no segment is the company's.
implied as (
    select
        segment,
        {% set first_year = '(revenue_1 + revenue_2 + revenue_3 + revenue_4)' %}
        {{ attrition.ordered_aggregate('sum', first_year ~ ' * yearly_retention', 'customer_key') }}
        / nullif({{ attrition.ordered_aggregate('sum', first_year, 'customer_key') }}, 0)
            as retention,
        case when bool_or(is_inferred) then {{ usual_correction }} else 1 end as usual_correction
    from known
    where is_buyer and not has_churned
    group by rollup(segment)
),

measured as (
    select
        implied.segment,
        implied.usual_correction,
        coalesce(seen.trust, 0) as trust,
        coalesce(seen.retention / nullif(implied.retention, 0), 1) as correction
    from implied
    left join {{ ref('attrition', 'customer_retention') }} as seen
        on implied.segment is not distinct from seen.segment
),

corrections as (
    select
        own.segment,
        (company.trust * company.correction + (1 - company.trust) * company.usual_correction)
        * (own.trust * coalesce(own.correction / nullif(company.correction, 0), 1) + 1 - own.trust)
            as correction
    from measured as own
    inner join measured as company on own.segment is not null and company.segment is null
),

corrected as (
    select
        known.*,
        least(known.yearly_retention * coalesce(corrections.correction, 1), 1) as kept_each_year
    from known
    left join corrections on known.segment = corrections.segment
),

valued as (
    select
        segment,
        customer_id,
        state,
        churn_probability,
        case when has_churned then 0 * usual_yearly_revenue else revenue_1 end
            as expected_revenue_13w,
        case
            when has_churned then 0 * usual_yearly_revenue
            else revenue_1 + revenue_2 + revenue_3 + revenue_4
        end as expected_revenue_52w,
        kept_each_year as yearly_retention,
        usual_yearly_revenue,
        last_active_on,
        usual_gap_days,
        cast(floor(overdue_after_days) as integer) as overdue_after_days,
        rhythm
    from corrected
    {% if attrition.is_on('cohorts') %}
        union all
        select * from {{ ref('attrition', 'customer_subscribers') }}
    {% endif %}
)

select
    valued.segment,
    valued.customer_id,
    valued.state,
    valued.churn_probability,
    valued.expected_revenue_13w,
    valued.expected_revenue_52w,
    -- Each year's revenue is discounted from the middle of that year.
    valued.expected_revenue_52w * (
        1
        {% for year in range(1, lifetime_years) %}
            + power(valued.yearly_retention / (1 + settings.discount_rate), {{ year }})
        {% endfor %}
    ) / sqrt(1 + settings.discount_rate) as lifetime_value,
    {{ lifetime_years }} as lifetime_value_years,
    valued.usual_yearly_revenue,
    valued.last_active_on,
    valued.usual_gap_days,
    valued.overdue_after_days,
    valued.rhythm
from valued
cross join {{ ref('attrition', 'settings') }} as settings
order by valued.segment, valued.customer_id
