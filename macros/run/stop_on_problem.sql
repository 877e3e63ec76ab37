{# A post-hook: fails the model with the text in its `problem` column, if any row has one. #}
{% macro stop_on_problem() %}
    select {{ attrition.raise_error('min(problem)') }}
    from {{ this }}
    having count(problem) > 0
{% endmacro %}
