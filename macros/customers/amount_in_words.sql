{#- An amount for a sentence, with its currency if one is set. The query must join `settings`. -#}
{% macro amount_in_words(amount) -%}
    {{ attrition.with_commas(amount) }} || coalesce(' ' || settings.currency, '')
{%- endmacro %}
