{{ attrition.select_input_relation('predictions') }}
