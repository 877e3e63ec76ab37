{# The columns cycle_months and cycle_days in words. #}
{% macro billing_interval() -%}
    case
        when cycle_months = 1 then 'monthly'
        when cycle_months = 3 then 'quarterly'
        when cycle_months = 12 then 'yearly'
        when cycle_days = 7 then 'weekly'
        when cycle_months > 0 then cycle_months || '-month'
        else cycle_days || '-day'
    end
{%- endmacro %}
