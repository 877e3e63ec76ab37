{# For a row of a loaded input, each cell that its `keep` does not list; null if the row counts. #}
{% macro not_kept_for(name) -%}
    {%- set rules = attrition.listed_cells('keep', name) -%}
    {%- if rules -%}
        nullif(concat_ws(
            ' and '
            {% for rule in rules %}
                , case
                    when not {{ rule.is_listed }}
                        then
                            {{ attrition.text_literal(rule.header) }}
                            || coalesce(' "' || {{ rule.column }} || '"', ' empty')
                end
            {% endfor %}
        ), '')
    {%- else -%}
        cast(null as string)
    {%- endif -%}
{%- endmacro %}
