{#
    The band of ages within which customers are taken to leave at one rate. Each is twice as long as
    the last, since the rate changes fastest early on. An opening cohort's true ages are unknown,
    and taken to be the oldest. The query must join `settings`.
#}
{% macro age_band(age, is_opening) -%}
    {%- set ends_in_months = [3, 6, 12, 24, 48] -%}
    case
        {%- for months in ends_in_months %}
        when not {{ is_opening }} and 12 * ({{ age }}) < {{ months }} * settings.periods_per_year then {{ loop.index }}
        {%- endfor %}
        else {{ ends_in_months | length + 1 }}
    end
{%- endmacro %}
