{# A customer's id, in lower case if it is an email address. A number stays one, and costs nothing. #}
{% macro email_in_lower_case(id) -%}
    case
        when lower(typeof({{ id }})) in ('varchar', 'string') and contains(cast({{ id }} as string), '@')
            then {{ attrition.cast_like('lower(cast(' ~ id ~ ' as string))', id) }}
        else {{ id }}
    end
{%- endmacro %}
