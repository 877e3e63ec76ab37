{{ attrition.select_input_relation('acquisition_cost') }}
