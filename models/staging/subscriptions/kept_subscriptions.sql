{{ config(enabled=attrition.is_on('periods'), materialized='view') }}

{% set never_began = '(wc )?(incomplete( expired)?|future|scheduled|pending|draft|failed)' %}

select
    *,
    coalesce(
        {{ attrition.not_kept_for('subscriptions') }},
        case
            when {{ attrition.matches_telling('status', never_began) }}
                then 'status "' || status || '"'
        end
    ) as not_kept_for
from {{ ref('attrition', 'loaded_subscriptions') }}
