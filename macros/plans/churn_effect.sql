{#
    What a row of plan_cells, called `cells`, is multiplied by when every chance of leaving is
    multiplied by `churn`. A positive bend would turn the curve back as churn rose, so there it is
    replaced by one with the same slope and bend that levels off (a Pade approximant). A negative
    bend is held straight past a doubling.
#}
{% macro churn_effect(churn) -%}
    exp((1 - {{ churn }}) * case
        when {{ churn }} > 1 and cells.bend > 0
            then power(greatest(cells.exposure, 0), 2)
                / nullif(greatest(cells.exposure, 0) + ({{ churn }} - 1) * cells.bend, 0)
        else cells.exposure + greatest(1 - {{ churn }}, -1) * cells.bend
    end)
{%- endmacro %}
