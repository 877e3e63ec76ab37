{#
    The retirement gap, its interval and the monitor's verdict, from the columns n, hits, live_n
    and live_hits of `counts`. The query must join `settings`. The monitor looks at every month, so
    it asks for three standard errors.
#}
{% macro gap_columns(counts) -%}
    {%- set parts = [counts ~ '.live_hits', counts ~ '.live_n', counts ~ '.hits', counts ~ '.n'] -%}
    {{ parts[0] }} / nullif({{ parts[1] }}, 0) - {{ parts[2] }} / {{ parts[3] }} as gap,
    {{ attrition.gap_bound('lower', *parts) }} as gap_lower,
    {{ attrition.gap_bound('upper', *parts) }} as gap_upper,
    coalesce({{ attrition.gap_bound('lower', *parts, z=3) }} > settings.max_retirement_gap, false)
        as is_over_limit
{%- endmacro %}
