{# Whether a status or a reason for leaving says that a payment could not be collected. #}
{% macro is_failed_payment(text) -%}
    {{ attrition.matches_telling(
        text, '.*(fail|declin|uncollect|dunning|non ?pay|not paid|unpaid|no card|delinquen|involuntar).*'
    ) }}
{%- endmacro %}
