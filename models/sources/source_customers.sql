{{ attrition.select_input_relation('customers') }}
