{{ attrition.select_loaded_rows('subscriptions') }}
