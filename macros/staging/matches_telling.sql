{# Whether a header or value matches a pattern of `telling_columns`, spelled as that macro says. #}
{% macro matches_telling(text, pattern) -%}
    regexp_extract(
        '<' || trim(regexp_replace(translate(lower({{ text }}), '-_', '  '), ' +', ' '{{ ", 'g'" if target.type == 'duckdb' }})) || '>',
        {{ attrition.text_literal('^<(?:' ~ pattern ~ ')>$') }}, 0
    ) != ''
{%- endmacro %}
