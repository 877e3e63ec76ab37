{# No floating-point column holds NaN or infinity. NaN compares above infinity. #}
{% test finite(model) %}
{% set model = attrition.tested_relation(model) %}
select *
from {{ model }}
where
    false
    {% for column in adapter.get_columns_in_relation(model) if column.is_float() %}
        or abs({{ column.quoted }}) >= cast('infinity' as double)
    {% endfor %}
{% endtest %}
