{#- Who counts as "like them" when judging a silence: a regular comes back more often than a
    one-off. -#}
{% macro churn_peer_group(active_weeks) -%}
    case
        when {{ active_weeks }} = 0 then 'never active'
        when {{ active_weeks }} = 1 then '1 active week'
        when {{ active_weeks }} < 5 then '2 to 4 active weeks'
        else '5 or more active weeks'
    end
{%- endmacro %}
