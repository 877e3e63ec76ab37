{{ config(enabled=attrition.is_on('forecast'), post_hook="{{ attrition.stop_on_problem() }}") }}

with planned as (
    select
        levers.scenario,
        levers.new_customers,
        coalesce(
            levers.horizon,
            {{ attrition.period_index('levers.period') }} - clock.last_complete_period_index
        ) as horizon,
        settings.horizon as last_horizon,
        {{ attrition.first_day_of_period('clock.last_complete_period_index + 1') }} as first_period
    from {{ ref('attrition', 'plan_levers') }} as levers
    cross join {{ ref('attrition', 'customer_clock') }} as clock
    cross join {{ ref('attrition', 'settings') }} as settings
    where levers.new_customers is not null
)

-- A budget outlives its first months, so periods outside the forecast are no mistake by themselves.
select
    scenario,
    horizon,
    new_customers,
    case
        when not bool_or(horizon between 1 and last_horizon) over (partition by scenario)
            then
                'attrition_scenarios.' || scenario || ': new_customers gives none of the '
                || last_horizon || ' periods that are forecast, which begin on ' || first_period
                || '. Correct its dates.'
    end as problem
from planned
