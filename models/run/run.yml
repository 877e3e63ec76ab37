models:
  - name: inputs__reconciliation
    description: >
      One row for each input and outcome. An input's rows add up to the data rows that were read,
      so no row leaves the analysis without a reason here.
    data_tests:
      - attrition.sound:
          name: inputs__reconciliation_is_sound
          arguments: {grain: [input, reason]}
    columns:
      - {name: input, data_type: string, description: "The input, named as its variable is, less `attrition_`."}
      - {name: status, data_type: string, description: "`used` or `set_aside`."}
      - name: reason
        data_type: string
        description: Why the rows were set aside, such as `after_as_of` or `no_customer`; else `used`.
      - {name: row_count, data_type: bigint, description: Rows with this outcome.}
      - {name: revenue, data_type: double, description: Their net revenue; null for any input but activity.}
      - {name: share_of_rows, data_type: double, description: Their share of the input's rows.}

  - name: run__notes
    description: One row for each thing that could not be estimated, or that a reader should know.
    data_tests:
      - attrition.sound:
          name: run__notes_is_sound
          arguments:
            conditions: [part is not null, reason is not null]
    columns:
      - {name: part, data_type: string, description: The part of the project that the note is about.}
      - {name: segment, data_type: string, description: The segment it concerns; null for all of them.}
      - {name: reason, data_type: string, description: What happened.}
      - {name: needed, data_type: string, description: What would put it right.}

  - name: run__settings
    description: One row with what a reader needs to know about how the other tables were made.
    data_tests:
      - attrition.sound:
          name: run__settings_is_sound
          arguments: {grain: [grain]}
    columns:
      - {name: is_demo, data_type: boolean, description: True when every table holds simulated data.}
      - {name: as_of, data_type: date, description: "The last day that counts for cohorts, forecasts and churn."}
      - {name: audit_as_of, data_type: date, description: The last day that counts for the audit.}
      - {name: grain, data_type: string, description: "The length of a period: week, month, quarter or year."}
      - {name: horizon, data_type: integer, description: The number of periods forecast.}
      - {name: timezone, data_type: string, description: The zone whose midnight ends a day.}
      - name: currency
        data_type: string
        description: >
          The currency of every amount: `attrition_currency`, or else the one that the data names.
          Null if neither does.
      - {name: only_part, data_type: string, description: The part that `attrition_only` chose; null for a whole build.}
