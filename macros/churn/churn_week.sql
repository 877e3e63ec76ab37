{#- The week a day falls in, counted from the as-of date so that no week is partial: -1 is the
    seven days that end on the as-of date, and 0 the seven days after it. -#}
{% macro churn_week(day, as_of) -%}
    cast(floor(({{ attrition.days_between(as_of, day) }} - 1) / 7) as integer)
{%- endmacro %}
