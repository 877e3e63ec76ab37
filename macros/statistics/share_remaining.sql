{# The Kaplan-Meier estimate after each time: the running product of 1 - events / at_risk. #}
{% macro share_remaining(events, at_risk, partition_by, time) -%}
    {%- set so_far = 'over (partition by ' ~ partition_by ~ ' order by ' ~ time ~ ')' -%}
    case
        when bool_or({{ events }} = {{ at_risk }}) {{ so_far }} then 0
        else exp(sum(ln(nullif(1 - {{ events }} / nullif({{ at_risk }}, 0), 0))) {{ so_far }})
    end
{%- endmacro %}
