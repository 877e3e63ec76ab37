{# A number as text, rounded to a whole one, with commas between the thousands. #}
{% macro with_commas(number) -%}
    {{ return(adapter.dispatch('with_commas', 'attrition')('cast(round(' ~ number ~ ') as bigint)')) }}
{%- endmacro %}

{% macro default__with_commas(whole) -%}
    printf('%,d', {{ whole }})
{%- endmacro %}

{% macro spark__with_commas(whole) -%}
    format_number({{ whole }}, 0)
{%- endmacro %}
