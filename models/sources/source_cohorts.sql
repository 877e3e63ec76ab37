{{ config(enabled=attrition.is_on('triangle')) }}

{{ attrition.select_input_relation('cohorts') }}
