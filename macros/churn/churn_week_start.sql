{#- The first day of a week numbered by churn_week: churn_week_start('0', 'as_of') is the day
    after as_of. -#}
{% macro churn_week_start(week, as_of) -%}
    ({{ as_of }} + cast(7 * ({{ week }}) + 1 as integer))
{%- endmacro %}
