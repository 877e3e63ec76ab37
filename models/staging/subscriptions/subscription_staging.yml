models:
  - name: kept_subscriptions
    description: Which rows count. One that never began, by its status, does not.
  - name: subscription_intervals
    description: Each row's billing cycle, as months or days, however its interval is written.
  - name: subscription_records
    description: >
      Each row with its price, the day it began to pay, what was known of its end on the as-of date,
      and its outcome in the reconciliation. Stops the build on a row that contradicts itself.
