{{ attrition.select_input_relation('earlier_totals') }}
