{# Whether two amounts are one price, give or take a month's move in an exchange rate. #}
{% macro is_same_price(one, other) -%}
    (abs({{ one }} - {{ other }}) <= 0.05 * {{ other }})
{%- endmacro %}
