{# A post-hook: fails the model with the text in its `problem` column, if any row has one. #}
{% macro stop_on_problem() %}
    select {{ attrition.raise_error('problem') }}
    from (select min(problem) as problem from {{ this }}) as first_problem
    where problem is not null
{% endmacro %}
