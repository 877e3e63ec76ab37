{{ config(enabled=attrition.is_on('ledger')) }}

{{ attrition.select_input_relation('models') }}
