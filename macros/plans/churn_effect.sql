{#
    What a row of plan_cells, called `cells`, is multiplied by when every chance of leaving is
    multiplied by `churn`. Past a doubling the curve is held straight, or it could turn back.
#}
{% macro churn_effect(churn) -%}
    exp((1 - {{ churn }}) * (cells.exposure + greatest(1 - {{ churn }}, -1) * cells.bend))
{%- endmacro %}
