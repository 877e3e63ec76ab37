{#- The standard errors on each side of an estimate that make a 95% interval. -#}
{% macro z_95() -%}
    {{ return(1.959963984540054) }}
{%- endmacro %}
