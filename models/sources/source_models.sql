{{ attrition.select_input_relation('models') }}
