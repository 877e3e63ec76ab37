{{ attrition.select_loaded_rows('acquisition_cost') }}
