# The rules, in the order in which a row meets them. Each view has a row for each row loaded.
models:
  - name: kept_activity
    description: Which rows count. `not_kept_for` names each cell that `keep` does not list.
  - name: valued_activity
    description: Each row's `gross_amount`, from revenue or quantity and price, less any discount; negative if `refunds` lists it.
  - name: untaxed_activity
    description: The amount, and any refund of it, net of tax.
  - name: identified_activity
    description: >
      Whose row it is. Emails lose their case, guests have no id, and a negative row belongs to
      whoever it was paid to.
  - name: segmented_activity
    description: Each row's segment, and whether it comes after the as-of date.
  - name: repeated_events
    description: One row for each event id that several rows share. Stops the build if they disagree.
  - name: deduplicated_activity
    description: Marks all but one copy of an event.
  - name: totalled_activity
    description: "With `revenue_per: order`, marks all but one line of an order, which takes its signals."
  - name: exchange_rates
    description: One row for each currency and day on which a rate comes into force.
  - name: currency_days
    description: One row for each currency and day with an amount to convert. Stops the build if a rate is missing.
  - name: converted_activity
    description: The amount and the refund in whole units of `attrition_currency`.
  - name: screened_activity
    description: The first reason, of those above, for which a row is set aside.
  - name: refunded_activity
    description: The same rows, and a negative one, with `rows_read` 0, on the day of each refund in a column.
  - name: reconciled_activity
    description: Those rows with their customer's cohort, and their outcome in the reconciliation.
  - name: stg_activity
    description: Those that count.
