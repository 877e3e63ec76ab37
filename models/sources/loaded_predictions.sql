{{ config(enabled=attrition.is_on('ledger')) }}

{{ attrition.select_loaded_rows('predictions') }}
