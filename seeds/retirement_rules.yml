seeds:
  - name: retirement_rules
    description: >
      Candidate rules for the audit to score. A rule removes the models that meet every condition it
      fills in. `attrition_retirement_rules` adds to these.
    config:
      column_types: {rule: string, status: string, min_n: integer, below_rate: double, measure: string}
    columns:
      - {name: rule, description: The rule's name.}
      - {name: status, description: A lifecycle status or class that the model must have.}
      - {name: min_n, description: Graded predictions that it must have made.}
      - {name: below_rate, description: What the measure must be under. Empty means the pool's rate.}
      - name: measure
        description: "`rate`, or `upper_bound` of its 95% interval. `below_rate` alone implies `rate`."
