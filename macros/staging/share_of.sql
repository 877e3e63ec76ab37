{# An amount times part over whole. The engines divide decimals differently, so it goes by doubles. #}
{% macro share_of(amount, part, whole) -%}
    cast(round(
        cast({{ amount }} as double) * cast({{ part }} as double) / nullif(cast({{ whole }} as double), 0), 6
    ) as decimal(28, 8))
{%- endmacro %}
