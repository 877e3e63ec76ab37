models:
  - name: customer_days
    description: >
      One row for each buyer and day with activity or a refund. Day 0 is the as-of date, and `gap_days` reaches
      back to their previous active day.
  - name: customer_habits
    description: >
      One row for each buyer and origin, with their gaps, spend and silence as they stood when that week began.
      `recent` is the last 13 weeks, `earlier` the 52 before them, and `year_ago` the first 13 of those.
  - name: customer_states
    description: >
      One row for each customer who is no subscriber, and each origin: their state, the waits that decide it, and
      how far their last 13 weeks fall short of their usual ones.
  - name: customer_words
    description: One row for each of those customers, with their rhythm, any fall, and their worth as sentences.
  - name: customer_histories
    description: >
      One row for each buyer and landmark, a week from which the next ones are predicted. Columns with `ahead` in
      their name are outcomes, and the rest use earlier weeks only. `_back_1` is the quarter before the landmark.
      Customers outside the sample have only week 0, and with no churn dates -13.
  - name: customer_attributes
    description: stg_attributes by customer_key, with whether the purchase model learns from that customer.
  - name: customer_targets
    description: >
      One row for each segment, metric and quarter ahead: the forecast for existing customers in those 13 weeks,
      the share of them that the forecast covers, and the relative standard error of the company's forecast.
  - name: customer_retention
    description: >
      One row for each segment with over a year of orders, and one with no segment for the company. `retention` is
      what customers known on a past date spent in the second year after it, over the first. `trust`, from 0 to 1,
      grows with the number of customers and of weeks compared.
  - name: customer_subscribers
    description: One row for each customer of a subscription business, as customers__outlook takes it.
