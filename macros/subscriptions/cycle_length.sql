{# The `cycle_months` or `cycle_days` of `count` intervals, however the interval is written; null if it is none. #}
{% macro cycle_length(written, count, part) -%}
    case
        when {{ count }} not between 1 and 1000 then null
        {%- for unit, months, days in [
            ('(semi|half) ?(annual|year)(ly)?', 6, 0),
            ('quarter(s|ly)?|q', 3, 0),
            ('year(s|ly)?|annual(ly)?|yrs?|y', 12, 0),
            ('month(s|ly)?|mos?|m', 1, 0),
            ('fortnight(s|ly)?|bi ?weekly', 0, 14),
            ('week(s|ly)?|wks?|w', 0, 7),
            ('days?|daily|d', 0, 1),
        ] %}
        when {{ attrition.matches_telling(written, '(every |per |p)?[0-9]* ?(' ~ unit ~ ')') }}
            then {{ count }} * {{ months if part == 'cycle_months' else days }}
        {%- endfor %}
    end
{%- endmacro %}
