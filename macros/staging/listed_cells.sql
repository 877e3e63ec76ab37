{#
    For each header under an input's `keep` or `refunds`: the `header`, the `column` that
    loading gives it, and SQL that `is_listed` if the cell is one of the values.
#}
{% macro listed_cells(key, name='activity') %}
    {% set given = (attrition.input_config(name) or {}).get(key) %}
    {% set by_header = {} %}
    {% for header, values in (given.items() if given is mapping else []) %}
        {% do by_header.update({header | string: values if values is sequence and values is not string else [values]}) %}
    {% endfor %}
    {% set found = [] %}
    {% for header in by_header | sort(case_sensitive=true) %}
        {% set column = key ~ '_' ~ loop.index %}
        {% set texts = [] %}
        {% for value in by_header[header] %}
            {% set spellings = fromyaml(attrition.telling_columns()).flags[value] if value is boolean else ['' if value is none else value] %}
            {% for text in spellings %}
                {% do texts.append('lower(' ~ attrition.text_literal(text | string | trim) ~ ')') %}
            {% endfor %}
        {% endfor %}
        {% set is_listed = "lower(coalesce(" ~ column ~ ", '')) in (" ~ (texts | join(', ') or 'null') ~ ')' %}
        {% do found.append({'header': header, 'column': column, 'is_listed': is_listed}) %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}
