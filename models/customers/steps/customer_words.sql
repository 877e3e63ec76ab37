{{ config(enabled=attrition.is_on('churn')) }}

{# A smaller fall than this is within what customers do by chance, and not worth a sentence. #}
{% set notable_fall = 0.25 %}

with settings as (
    select * from {{ ref('attrition', 'settings') }}
),

phrased as (
    select
        states.*,
        -- Where some activity is no order, such as a visit, the sentences speak of activity.
        states.order_days = states.active_days as only_orders,
        case
            when states.silent_days = 0 then 'today'
            else {{ attrition.days_in_words('states.silent_days') }} || ' ago'
        end as how_long_ago,
        {{ attrition.days_in_words('states.usual_gap_days') }} as gap,
        {{ attrition.days_in_words('(-7 * spells.start_week)') }} as tenure,
        abs(spells.monthly_revenue) as monthly_revenue,
        cast(customers.churned_on as string) as churned_on,
        customers.churn_reason
    from {{ ref('attrition', 'customer_states') }} as states
    inner join {{ ref('attrition', 'churn_spells') }} as spells
        on states.customer_key = spells.customer_key
    inner join {{ ref('attrition', 'stg_customers') }} as customers
        on spells.segment = customers.segment and spells.customer_id = customers.customer_id
    where states.origin = 0
)

select
    phrased.customer_key,
    case
        when phrased.has_churned
            then
                coalesce('Left on ' || phrased.churned_on, 'Left after ' || phrased.tenure)
                || coalesce(' (reason: ' || phrased.churn_reason || ')', '')
        when phrased.silent_days is null then 'A customer for ' || phrased.tenure
        when phrased.active_days = 0 then 'No activity since joining ' || phrased.tenure || ' ago'
        when phrased.active_days = 1
            then
                case when phrased.only_orders then 'Ordered' else 'Active' end
                || ' once, ' || phrased.how_long_ago
        else
            case
                when phrased.active_days = 2
                    then
                        case when phrased.only_orders then 'Ordered' else 'Active' end
                        || ' twice, ' || phrased.gap || ' apart'
                else
                    case
                        when phrased.state = 'active'
                            then case when phrased.only_orders then 'Orders' else 'Active' end
                        when phrased.only_orders then 'Used to order'
                        else 'Used to be active'
                    end
                    || ' about every '
                    || case when phrased.gap = '1 day' then 'day' else phrased.gap end
            end
            || case when phrased.only_orders then '; last order ' else '; last active ' end
            || phrased.how_long_ago
    end as rhythm,
    case
        when phrased.fall_in_spend >= greatest({{ notable_fall }}, phrased.fall_in_activity / 2)
            then
                'Spent ' || {{ attrition.amount_in_words('phrased.recent_spend') }}
                || ' in the last 13 weeks, against a usual '
                || {{ attrition.amount_in_words('phrased.usual_spend') }}
        when phrased.fall_in_activity >= {{ notable_fall }}
            then
                case when phrased.only_orders then 'Ordered on ' else 'Active on ' end
                || phrased.recent_active_days
                || case when phrased.recent_active_days = 1 then ' day' else ' days' end
                || ' in the last 13 weeks, against a usual '
                || {{ attrition.with_commas('phrased.usual_active_days') }}
    end as fall,
    case
        when phrased.order_days = 0 and phrased.monthly_revenue is not null
            then
                case when phrased.has_churned then 'Paid ' else 'Worth ' end
                || {{ attrition.amount_in_words('phrased.monthly_revenue') }} || ' a month'
        when phrased.order_days = 0 and phrased.yearly_active_days > 2
            then
                'Active on ' || phrased.yearly_active_days
                || ' days in the year to their last activity'
        when phrased.yearly_revenue >= 0.5
            then
                'Spent ' || {{ attrition.amount_in_words('phrased.yearly_revenue') }}
                || case
                    when phrased.active_days = 1 then ''
                    when phrased.silent_days <= 7 then ' in the last year'
                    when phrased.only_orders then ' in the year to their last order'
                    else ' in the year to their last activity'
                end
                || case
                    when phrased.has_one_off and phrased.order_days > 1
                        then ', most of it on one order'
                    else ''
                end
    end as worth
from phrased
cross join settings
