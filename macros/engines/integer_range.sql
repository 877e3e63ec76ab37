{# In a select list, one row for each integer from first to last; none if last is smaller. #}
{% macro integer_range(first, last) -%}
    {{ return(adapter.dispatch('integer_range', 'attrition')(first, last)) }}
{%- endmacro %}

{% macro default__integer_range(first, last) -%}
    cast(unnest(generate_series({{ first }}, {{ last }})) as integer)
{%- endmacro %}

{% macro spark__integer_range(first, last) -%}
    explode(case
        when {{ first }} <= {{ last }} then sequence(cast({{ first }} as integer), cast({{ last }} as integer))
    end)
{%- endmacro %}
