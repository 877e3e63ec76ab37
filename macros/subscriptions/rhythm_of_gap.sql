{#
    The months of the rhythm that a gap in days fits, with 0 for a week; null if it fits none.
    A strict fit allows for months' lengths and weekends, and a loose one for a late payment too.
#}
{% macro rhythm_of_gap(gap, is_strict=false) -%}
    case
        {%- for months, strict, loose in [
            (0, (6, 8), (6, 8)),
            (1, (26, 35), (20, 45)),
            (3, (85, 97), (80, 105)),
            (6, (177, 189), (170, 200)),
            (12, (358, 373), (335, 410)),
        ] %}
        when {{ gap }} between {{ (strict if is_strict else loose) | join(' and ') }} then {{ months }}
        {%- endfor %}
    end
{%- endmacro %}
