seeds:
  - name: disclosure_policy
    description: >
      What `attrition disclose` may do with each column of each mart. A column that is not named
      here is withheld.
    config:
      enabled: false  # the command reads the file, and no model does
    columns:
      - {name: table_name, description: The mart.}
      - {name: column_name, description: Its column.}
      - {name: holds, description: "The kind of value, which is the reason for the treatment. A table's `key` columns tell its rows apart."}
      - {name: treatment, description: "`allow`, `round_down`, `round_up`, `year`, `pseudonym`, `filter` or `withhold`."}
      - {name: decimals, description: The decimals that a number is rounded to.}
      - {name: known_values, description: A regular expression for the whole values that `pseudonym` and `filter` let through.}
