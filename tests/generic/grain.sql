{# The columns identify one row each, and none of them is null. #}
{% test grain(model, columns) %}
{% set model = attrition.tested_relation(model) %}
select {{ columns | join(', ') }}
from {{ model }}
group by {{ columns | join(', ') }}
having count(*) > 1 or {{ columns | join(' is null or ') }} is null
{% endtest %}
