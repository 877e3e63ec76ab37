{{ attrition.select_input_relation('subscriptions') }}
