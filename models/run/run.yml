models:
  - name: inputs__reconciliation
    description: >
      One row for each input and outcome. An input's rows add up to the data rows that were read,
      so no row leaves the analysis without a reason here.
    data_tests:
      - attrition.grain:
          arguments: {columns: [input, reason]}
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
      - attrition.holds:
          name: run__notes_say_what_and_why
          arguments: {conditions: [part is not null, reason is not null]}
    columns:
      - {name: part, data_type: string, description: The part of the project that the note is about.}
      - {name: segment, data_type: string, description: The segment it concerns; null for all of them.}
      - {name: reason, data_type: string, description: What happened.}
      - {name: needed, data_type: string, description: What would put it right.}
