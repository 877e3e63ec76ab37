{# How long a failed payment is taken to be retried: Stripe's default of two weeks. #}
{% macro retry_days() -%}
    {{ return(14) }}
{%- endmacro %}
