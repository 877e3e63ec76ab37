# In the order in which a bill meets them.
models:
  - name: billing_rhythms
    description: One row for each segment whose bare payments recur, or that attrition_billing says do.
  - name: billing_rows
    description: The rows of activity that are bills, each paid, awaited or failed.
  - name: payment_rhythms
    description: For each customer and amount, the months between such payments, with 0 for a week.
  - name: invoiced_periods
    description: One row for each period that was invoiced at one price, with prorations worked in.
  - name: bills
    description: Payments and invoices as periods paid for, each with the bill that renews it.
  - name: billed_cycles
    description: "Those periods with how each ended: renewed, replaced, given up on, or not yet."
  - name: listed_subscriptions
    description: One row for each subscription in attrition_subscriptions, with its segment, MRR and end.
  - name: listed_cycles
    description: The billing cycles of those subscriptions, with any history of prices from the bills.
  - name: subscription_cycles
    description: >
      Who is paying what and when: one row for each billing cycle, from any source. It is in force
      from `starts_on` until the day before `ends_on`, and was taken to be from `known_from` until the
      day before `known_until`. `leaves_on` is the day its subscription ends with none to replace it.
  - name: subscriber_spells
    description: One row for each unbroken time as a subscriber, with why it ended.
  - name: subscription_segments
    description: One row for each segment with subscriptions, with their source, and whether they are its main business.
  - name: subscriber_periods
    description: One row for each subscriber and period in which they paid, or that they ended subscribed.
  - name: mrr_movements
    description: One row for each segment, plan and period, with each part of the bridge.
  - name: subscriber_cohort_cells
    description: One row for each segment, first plan, cohort and age.
  - name: renewal_cycles
    description: The cycles, with what the renewal model knows of their customers.
  - name: renewal_usage
    description: One row for each subscriber and day of use.
  - name: renewal_counts
    description: Renewals and losses by the day they were settled, from which a small segment borrows.
  - name: renewal_periods
    description: Each segment's periods, past and coming, with their revenue.
  - name: subscriber_outlook
    description: One row for each customer who ever subscribed, with their state, risk and expected revenue.
  - name: subscription_notes
    description: What was inferred, and what the source cannot show.
