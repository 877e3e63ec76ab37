{# The first day, on or after `day`, that lies a whole number of billing cycles from `anchor`. #}
{% macro next_renewal(anchor, day) -%}
    {%- set count = attrition.cycles_between(anchor, day) -%}
    case
        when {{ attrition.add_cycles(anchor, count) }} >= {{ day }} then {{ attrition.add_cycles(anchor, count) }}
        else {{ attrition.add_cycles(anchor, count ~ ' + 1') }}
    end
{%- endmacro %}
