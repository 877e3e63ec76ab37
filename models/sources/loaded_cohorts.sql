{{ config(enabled=attrition.is_on('triangle')) }}

{{ attrition.select_loaded_rows('cohorts') }}
