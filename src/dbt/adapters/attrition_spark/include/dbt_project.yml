name: dbt_attrition_spark
config-version: 2
macro-paths: [macros]
