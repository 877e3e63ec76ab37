{#- The first day of a week numbered by churn_week: churn_week_start('0', 'as_of') is the day
    after as_of. -#}
{% macro churn_week_start(week, as_of) -%}
    cast({{ dbt.dateadd('day', '(7 * (' ~ week ~ ') + 1)', as_of) }} as date)
{%- endmacro %}
