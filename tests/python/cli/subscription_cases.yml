# Made-up files of subscriptions. Each has the layout that it is (or none), its rows, and the `terms`
# of those that count as of 2024-06-30, worked out from the rows: the customer, the price and months
# of one interval, the first paid day, and any notice and end. The draft `says` a phrase, and may
# leave `questions`.

stripe:
  layout: a Stripe subscriptions export
  rows: |
    id,Customer ID,Plan,Product,Quantity,Currency,Interval,Amount,Status,Coupon,Created (UTC),Current Period Start (UTC),Current Period End (UTC),Trial End (UTC),Canceled At (UTC),Ended At (UTC)
    sub_1,A,price_m,Pro,3,usd,month,10.00,active,,2024-01-05 10:00,2024-06-05 10:00,2024-07-05 10:00,,2024-06-20 09:00,
    sub_2,B,price_m,Pro,1,usd,month,10.00,canceled,,2024-01-01 10:00,2024-02-15 10:00,2024-03-15 10:00,2024-01-15 10:00,2024-03-01 10:00,2024-03-15 10:00
    sub_3,C,price_q,Pro,1,usd,month,27.00,active,HALF,2024-02-01 10:00,2024-05-01 10:00,2024-08-01 10:00,,,
    sub_4,D,price_y,Pro,1,usd,year,99.00,active,,2024-06-10 10:00,2024-06-10 10:00,2025-01-01 00:00,,,
    sub_5,E,price_m,Pro,1,usd,month,10.00,trialing,,2024-06-01 10:00,2024-06-01 10:00,2024-09-01 10:00,2024-09-01 10:00,,
    sub_6,F,price_m,Pro,1,usd,month,10.00,incomplete_expired,,2024-06-02 10:00,2024-06-02 10:00,2024-07-02 10:00,,,2024-06-03 10:00
  says: '"Coupon" is filled in on 1 of the rows, and is not taken off'
  terms:
    - A 30.0 1m 2024-01-05 notice 2024-06-20
    - B 10.0 1m 2024-01-15 notice 2024-03-01 end 2024-03-15
    - C 27.0 3m 2024-02-01
    - D 99.0 12m 2024-06-10

stripe_table:
  layout: Stripe's table of subscriptions
  rows: |
    id,customer,status,start_date,current_period_end,cancel_at_period_end,canceled_at,ended_at,quantity,plan_amount,plan_interval,plan_interval_count,currency,livemode,_fivetran_active
    sub_1,A,active,1704448800,1720173600,false,,,1,2900,month,3,usd,true,false
    sub_1,A,active,1704448800,1720173600,false,,,2,2900,month,3,usd,true,true
    sub_2,B,canceled,1704448800,1709632800,true,1709287200,1709632800,1,900,month,1,usd,true,true
    sub_3,C,active,1704448800,1720173600,false,,,1,900,month,1,usd,false,true
  says: no history of expansion
  terms: [A 58.0 3m 2024-01-05, B 9.0 1m 2024-01-05 notice 2024-03-01 end 2024-03-05]

stripe_table_without_prices:
  layout: Stripe's table of subscriptions
  rows: |
    id,customer_id,status,created,current_period_end,cancel_at_period_end,canceled_at,ended_at,currency
    sub_1,A,active,2024-01-05 10:00:00,2024-07-05 10:00:00,false,,,usd
    sub_2,B,active,2024-01-06 10:00:00,2024-07-06 10:00:00,false,,,eur
  says: subscribers are counted and MRR is not
  terms: [A 2024-01-05, B 2024-01-06]

recurly:
  layout: a Recurly subscriptions export
  rows: |
    uuid,account_code,plan_code,state,currency,quantity,unit_amount,add_on_amount,total_recurring_amount,current_period_started_at,current_period_ends_at,trial_ends_at,activated_at,canceled_at,expires_at,plan_name
    a1,A,gold,active,USD,2,50,15,115,2024-06-04 10:00:00 UTC,2024-07-04 10:00:00 UTC,,2024-01-04 10:00:00 UTC,,,Gold
    b2,B,gold12,canceled,USD,1,500,0,500,2024-02-04 10:00:00 UTC,2025-02-04 10:00:00 UTC,,2023-02-04 10:00:00 UTC,2024-06-01 10:00:00 UTC,2025-02-04 10:00:00 UTC,Gold
    c3,C,gold12,expired,USD,1,500,0,500,2024-03-01 10:00:00 UTC,2024-04-01 10:00:00 UTC,2024-04-01 10:00:00 UTC,2024-03-01 10:00:00 UTC,2024-03-09 10:00:00 UTC,2024-04-01 10:00:00 UTC,Gold
    d4,D,gold,future,USD,1,50,0,50,,,,2024-09-01 10:00:00 UTC,,,Gold
  terms: [A 115.0 1m 2024-01-04, B 500.0 12m 2023-02-04 notice 2024-06-01 end 2025-02-04]

chargebee:
  layout: a Chargebee subscriptions export
  rows: |
    subscriptions.id,subscriptions.plan_id,subscriptions.plan_quantity,subscriptions.plan_unit_price,subscriptions.status,subscriptions.current_term_start,subscriptions.current_term_end,subscriptions.started_at,subscriptions.cancelled_at,customers.id
    s1,team,4,20,Active,15-Jun-2024 10:00,15-Jul-2024 10:00,15-Jan-2024 10:00,,A
    s2,team-12,1,200,Non Renewing,01-Feb-2024 10:00,01-Feb-2025 10:00,01-Feb-2024 10:00,01-Feb-2025 10:00,B
    s3,team,1,20,Cancelled,20-Feb-2024 10:00,20-Mar-2024 10:00,20-Jan-2024 10:00,20-Mar-2024 10:00,C
  says: The day of notice is missing for 1
  terms: [A 80.0 1m 2024-01-15, B 200.0 12m 2024-02-01, C 20.0 1m 2024-01-20 end 2024-03-20]

chargebee_table:
  layout: Chargebee's table of subscriptions
  rows: |
    id,customer_id,plan_id,plan_quantity,plan_amount,billing_period,billing_period_unit,status,current_term_end,started_at,cancelled_at,cancel_schedule_created_at,currency_code,deleted
    s1,A,team,4,8000,1,month,active,2024-07-15,2024-01-15,,,USD,false
    s2,B,team-12,1,20000,1,year,non_renewing,2025-02-01,2024-02-01,2025-02-01,2024-05-01,USD,false
    s3,C,team,1,2000,1,month,active,2024-07-15,2024-01-15,,,USD,true
  terms: [A 80.0 1m 2024-01-15, B 200.0 12m 2024-02-01 notice 2024-05-01 end 2025-02-01]

price_wiped_at_the_end:
  layout: Chargebee's table of subscriptions
  rows: |
    id,customer_id,mrr,billing_period_unit,status,current_term_end,started_at,cancelled_at
    s1,A,2000,month,active,2024-07-15,2024-05-15,
    s2,B,0,month,cancelled,2024-03-01,2024-01-01,2024-03-01
  says: would hide every loss
  terms: [A 1m 2024-05-15, B 1m 2024-01-01 end 2024-03-01]

returns_and_notices:
  rows: |
    Client,Start,Ends,Cancelled
    A,2024-01-15,2024-03-15,2024-03-02
    A,2024-05-15,2024-07-15,2024-06-10
  terms: [A 2024-01-15 notice 2024-03-02 end 2024-03-15, A 2024-05-15 notice 2024-06-10 end 2024-07-15]

monthly_worth_of_a_yearly_plan:
  rows: |
    account_id,start_date,end_date,seats,mrr_amount,interval,cancelled
    A,2024-01-15,,5,250,year,no
    B,2024-06-15,2024-06-25,1,50,month,yes
  says: holds a yes or no
  terms: [A 250.0 12m 2024-01-15, B 50.0 1m 2024-06-15 end 2024-06-25]

total_for_the_seats:
  rows: |
    Customer,Start Date,Cancel Date,Plan,Quantity,Amount,Billing Cycle
    A,2024-01-15,2024-04-15,Team,5,50,Monthly
    B,2024-06-15,,Team,2,20,Monthly
    C,2024-06-15,,Team,2,200,Annual
  says: already the total
  terms: [A 50.0 1m 2024-01-15 end 2024-04-15, B 20.0 1m 2024-06-15, C 200.0 12m 2024-06-15]

interval_in_the_name_of_the_plan:
  rows: |
    Customer,Start Date,End Date,Plan,Price
    A,2024-01-15,,Pro Annual,240
    B,2024-06-15,,Pro,25
  questions: 1
  terms: [A 240.0 12m 2024-01-15, B 25.0 1m 2024-06-15]
