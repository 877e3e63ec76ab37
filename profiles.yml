attrition:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      path: "{{ env_var('ATTRITION_DB', 'attrition.duckdb') }}"
      threads: 2
      plugins:
        - module: attrition.publish.dbt_plugin
      settings:
        TimeZone: UTC
      config_options:
        memory_limit: "{{ env_var('ATTRITION_MEMORY_LIMIT', '80%') }}"
    spark:
      type: attrition_spark
      schema: "{{ env_var('ATTRITION_SPARK_SCHEMA', 'attrition') }}"
      threads: 4
