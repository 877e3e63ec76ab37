{# A sum of doubles that is the same in any order of the rows, over a window if one is given. #}
{% macro exact_sum(value, over=none) -%}
    cast(sum(cast({{ value }} as decimal(38, 12))){{ ' over ' ~ over if over }} as double)
{%- endmacro %}
