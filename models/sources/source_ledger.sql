{{ attrition.select_input_relation('ledger') }}
