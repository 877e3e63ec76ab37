{#- Three columns, an estimate and its 95% interval, from a column `name` and `name_error`. The
    interval is kept between `lowest` and 1: churn_interval('fit', 'concordance', 0). -#}
{% macro churn_interval(relation, name, lowest) -%}
    {%- set value = relation ~ '.' ~ name -%}
    {{ value }},
    {% for end, bound, sign, limit in [('lower', 'greatest', '-', lowest), ('upper', 'least', '+', 1)] -%}
        case
            when {{ value }} is not null
                then {{ bound }}({{ value }} {{ sign }} {{ attrition.z_95() }} * {{ value }}_error, {{ limit }})
        end as {{ name }}_{{ end }}{{ ',' if not loop.last }}
    {% endfor -%}
{%- endmacro %}
