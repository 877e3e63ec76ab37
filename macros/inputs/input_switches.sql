{# The declared inputs without their columns. Every model asks, and the columns are slow to parse. #}
{% macro input_switches() %}
    {{ return(fromyaml(modules.re.sub('(?m)^  (columns:|summary:|  ).*', '', attrition.declared_inputs()))) }}
{% endmacro %}
