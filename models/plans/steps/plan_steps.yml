models:
  - name: plan_arrivals
    description: The new customers that each scenario plans, by periods ahead.
  - name: plan_leaving
    description: >
      One row for each segment and band of ages, with the rate at which customers and their revenue
      leave in a period. It comes from churn dates if there are any, and otherwise from the lasting
      fall in active customers. A small segment leans on the company's.
  - name: plan_cells
    description: >
      The forecast for each cohort and period, cohorts to come included, with what is needed to
      change its churn or its size. `joins_in` is the horizon at which a cohort arrives, or 0.
  - name: plan_spend
    description: Acquisition spend for each channel and each period that the file covers whole.
  - name: plan_notes
    description: This domain's rows of `run__notes`.
