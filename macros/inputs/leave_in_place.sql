{#
    A post-hook. A Python model can only make a table, so a reader whose rows can stay in their
    files returns the query for them, and this puts that view in the table's place.
#}
{% macro leave_in_place() %}
    {% if execute and 'view_query' in adapter.get_columns_in_relation(this) | map(attribute='name') %}
        {% set view_query = run_query('select view_query from ' ~ this)[0][0] %}
        drop table {{ this }};
        create view {{ this }} as {{ view_query }}
    {% endif %}
{% endmacro %}
