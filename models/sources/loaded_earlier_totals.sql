{{ attrition.select_loaded_rows('earlier_totals') }}
