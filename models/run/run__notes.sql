{% set steps = [
    ('churn', 'input_notes'),
    ('cohorts', 'edge_notes'),
    ('cohorts', 'subscription_notes'),
    ('audit', 'audit_notes'),
    ('forecast', 'cohort_notes'),
    ('forecast', 'forecast_notes'),
    ('churn', 'lifetime_notes'),
    ('forecast', 'plan_notes'),
    ('churn', 'churn_notes'),
    ('churn', 'churn_route_notes'),
] %}

-- depends_on: {{ ref('attrition', 'settings') }}
with notes as (
    select
        'inputs' as part,
        cast(null as string) as segment,
        'No input is configured, so every table holds simulated demo data.' as reason,
        'attrition_activity, attrition_customers or attrition_predictions.' as needed
    where {{ attrition.is_demo() }}
    {% for domain, step in steps if attrition.is_on(domain) %}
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
