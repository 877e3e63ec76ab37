select {{ attrition.text_literal(toyaml(attrition.given_variables())) }} as variables_yaml
