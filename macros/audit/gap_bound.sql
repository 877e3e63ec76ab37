{#
    One end of an interval for a subset's rate minus the rate of all rows. That gap is the other
    rows' share times a difference of two independent rates, which gets Newcombe's interval.
    Null when the subset is empty: gap_bound('lower', 'live_hits', 'live_n', 'hits', 'n').
#}
{% macro gap_bound(side, subset_hits, subset_n, hits, n, z=none) -%}
    {%- set rest_hits = '(' ~ hits ~ ' - ' ~ subset_hits ~ ')' -%}
    {%- set rest_n = '(' ~ n ~ ' - ' ~ subset_n ~ ')' -%}
    {%- set subset_rate = 'cast(' ~ subset_hits ~ ' as double) / ' ~ subset_n -%}
    {%- set rest_rate = 'cast(' ~ rest_hits ~ ' as double) / ' ~ rest_n -%}
    {%- set sign, other_side = {'lower': ('-', 'upper'), 'upper': ('+', 'lower')}[side] -%}
    case
        when {{ subset_n }} = 0 then null
        when {{ rest_n }} = 0 then 0
        else {{ rest_n }} / {{ n }} * ({{ subset_rate }} - {{ rest_rate }} {{ sign }} sqrt(
            power({{ subset_rate }} - {{ attrition.wilson_bound(side, subset_hits, subset_n, z) }}, 2)
            + power({{ rest_rate }} - {{ attrition.wilson_bound(other_side, rest_hits, rest_n, z) }}, 2)
        ))
    end
{%- endmacro %}
