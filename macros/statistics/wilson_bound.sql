{# One end of a Wilson interval, 95% by default; null with no trials: wilson_bound('lower', 'hits', 'n'). #}
{% macro wilson_bound(side, hits, n, z=none) -%}
    {%- set hits, n, z = 'cast(' ~ hits ~ ' as double)', '(' ~ n ~ ')', (z or attrition.z_95()) ~ 'e0' -%}
    {%- set sign, edge, is_at_edge = {
        'lower': ('-', 0, hits ~ ' <= 0'), 'upper': ('+', 1, hits ~ ' >= ' ~ n),
    }[side] -%}
    case
        when {{ n }} = 0 then null
        when {{ is_at_edge }} then {{ edge }}
        else (
            {{ hits }} + {{ z }} * {{ z }} / 2
            {{ sign }} {{ z }} * sqrt({{ hits }} * (1 - {{ hits }} / {{ n }}) + {{ z }} * {{ z }} / 4)
        ) / ({{ n }} + {{ z }} * {{ z }})
    end
{%- endmacro %}
