{{ attrition.select_input_relation('cohorts') }}
