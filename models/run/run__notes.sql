{# Each step with its switch, and the choices of attrition_only that it bears on. #}
{% set any_customers = ['cohorts', 'subscriptions', 'forecast', 'churn'] %}
{% set steps = [
    ('input_notes', 'churn', any_customers),
    ('edge_notes', 'cohorts', any_customers),
    ('subscription_notes', 'cohorts', any_customers),
    ('audit_notes', 'audit', ['audit']),
    ('cohort_notes', 'forecast', ['cohorts', 'forecast']),
    ('forecast_notes', 'forecast', ['cohorts', 'forecast', 'churn']),
    ('lifetime_notes', 'churn', ['cohorts']),
    ('plan_notes', 'forecast', ['forecast']),
    ('churn_notes', 'churn', ['churn']),
    ('churn_route_notes', 'churn', ['churn']),
] %}
{% set only = attrition.only_domain() %}

-- depends_on: {{ ref('attrition', 'settings') }}
with notes as (
    select
        'inputs' as part,
        cast(null as string) as segment,
        'No input is configured, so every table holds simulated demo data.' as reason,
        'attrition_activity, attrition_customers or attrition_predictions.' as needed
    where {{ attrition.is_demo() }}
    {% if only %}
        union all
        select
            'inputs' as part,
            cast(null as string) as segment,
            'Only the part ' || {{ attrition.text_literal(only) }}
            || ' was built, so the tables and checks of the others are left out.' as reason,
            cast(null as string) as needed
    {% endif %}
    {% if only == 'subscriptions' and attrition.is_on('cohorts') %}
        union all
        select
            'subscriptions' as part,
            cast(null as string) as segment,
            'The payments do not recur as subscriptions do, so there is no MRR to show.' as reason,
            'attrition_subscriptions, or attrition_billing if they do recur.' as needed
        where not exists (select 1 from {{ ref('attrition', 'subscription_segments') }})
    {% endif %}
    {% for step, switch, domains in steps if attrition.is_on(switch) and only in [''] + domains %}
        union all
        select
            part,
            segment,
            reason,
            needed
        from {{ ref('attrition', step) }}
    {% endfor %}
)

select * from notes
order by part, segment, reason
