{#
    The relation that a generic test should read. dbt finds it with a one-argument ref, so in a
    host project our tests would otherwise read the host's model of the same name.
#}
{% macro tested_relation(found) %}
    {% if project_name == 'attrition' or model.package_name != 'attrition' %}
        {{ return(found) }}
    {% endif %}
    {{ return(ref('attrition', attrition.tested_name())) }}
{% endmacro %}
