{# Replaces dbt-spark's, which takes no Arrow table and writes Delta by default. #}
{% macro py_write_table(compiled_code, target_relation) %}
{{ compiled_code }}

frame = as_frame(spark, model(dbtObj(spark.table), spark))
writer = frame.write.mode("overwrite")
{% if config.get('file_format') %}writer = writer.format({{ tojson(config.get('file_format')) }}){% endif %}
writer.option("overwriteSchema", "true").saveAsTable({{ tojson(target_relation | string) }})
frame.unpersist()
{% endmacro %}
