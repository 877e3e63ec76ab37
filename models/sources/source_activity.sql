{{ attrition.select_input_relation('activity') }}
