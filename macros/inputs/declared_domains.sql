{#
    What `attrition_only` can choose. Python reads this too, so it is plain YAML.

    folders   The folders of models/ whose marts are published, beside those of run/.
    borrows   Other marts that its part of the report draws.
    needs     One of these must be on: see `turns_on` in declared_inputs.
#}
{% macro declared_domains() %}
cohorts:
  folders: [cohorts]
  borrows: []
  needs: [forecast, churn]
subscriptions:
  folders: [subscriptions]
  borrows: []
  needs: [cohorts]
forecast:
  folders: [forecast, plans]
  borrows: [cohorts__panel, cohorts__triangle]
  needs: [forecast]
churn:
  folders: [churn, customers]
  borrows: []
  needs: [churn]
audit:
  folders: [audit, ledger]
  borrows: []
  needs: [ledger]
{% endmacro %}
