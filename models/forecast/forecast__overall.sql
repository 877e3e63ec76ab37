{{ config(enabled=attrition.is_on('forecast')) }}

{{ attrition.select_forecast_totals(by_segment=false) }}
