{#- A number of days in the unit that people would use: '5 days', '11 weeks', '8 months'. -#}
{% macro days_in_words(days) -%}
    case
        when {{ days }} < 1.5 then '1 day'
        when {{ days }} < 13.5 then {{ attrition.with_commas(days) }} || ' days'
        when {{ days }} < 182 then {{ attrition.with_commas(days ~ ' / 7') }} || ' weeks'
        when {{ days }} < 1096 then {{ attrition.with_commas(days ~ ' / 30.44') }} || ' months'
        else {{ attrition.with_commas(days ~ ' / 365.25') }} || ' years'
    end
{%- endmacro %}
