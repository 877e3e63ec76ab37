# Made-up exports. Each has the layout that it is (or none), its rows, the keys of
# attrition_activity that are drafted, and the net revenue and number of customers, worked out from
# the rows. `keep` lists here only the values that these rows need.

shopify:
  layout: a Shopify orders export
  rows: |
    Name,Email,Financial Status,Paid at,Currency,Taxes,Total,Created at,Lineitem name,Cancelled at,Refunded Amount,Tags
    #1,ann@x.io,paid,,USD,10.00,110.00,2024-01-31 21:00:00 -0500,Mug,,0.00,
    #1,ann@x.io,,,,,,2024-01-31 21:00:00 -0500,Cap,,,
    #2,Ann@x.io,partially_refunded,,USD,20.00,220.00,2024-02-10 10:00:00 -0500,Bag,,55.00,
    #3,bo@x.io,refunded,,USD,0.00,40.00,2024-02-11 10:00:00 -0500,Bag,,40.00,
    #4,bo@x.io,paid,,USD,0.00,30.00,2024-02-12 10:00:00 -0500,Bag,,0.00,declined
    #5,cy@x.io,voided,,USD,0.00,500.00,2024-02-13 10:00:00 -0500,Bag,,0.00,
    #6,cy@x.io,pending,,USD,0.00,600.00,2024-02-14 10:00:00 -0500,Bag,,0.00,
    #7,cy@x.io,paid,,USD,0.00,700.00,2024-02-15 10:00:00 -0500,Bag,2024-02-16 10:00:00 -0500,0.00,
  draft:
    columns:
      {customer_id: Email, occurred_at: Created at, revenue: Total, tax: Taxes, order_id: Name,
       refunded: Refunded Amount, currency: Currency}
    keep: {Financial Status: [paid, partially_refunded, refunded], Cancelled at: [null]}
    ignore: [Tags]
    revenue_per: order
    timezone: as_written
  revenue: 280  # 100 + (200 - 50) + 0 + 30
  customers: 2

shopify_without_refunded_amounts:
  layout: a Shopify orders export
  rows: |
    Name,Email,Financial Status,Paid at,Total,Created at
    #1,ann@x.io,paid,,25.00,2024-01-05 10:00:00 +0100
    #2,bo@x.io,refunded,,40.00,2024-02-05 10:00:00 +0100
  draft:
    columns: {customer_id: Email, occurred_at: Created at, revenue: Total, order_id: Name}
    keep: {Financial Status: [paid]}
    revenue_per: order
    timezone: as_written
  revenue: 25
  customers: 1

stripe_payments:
  layout: a Stripe payments export
  rows: |
    id,Created date (UTC),Amount,Amount Refunded,Currency,Captured,Converted Amount,Converted Amount Refunded,Converted Currency,Refunded date (UTC),Mode,Status,Customer ID,Card CVC Status,Dispute Status
    ch_1,2024-01-05 10:00:00,50.00,0.00,eur,true,55.00,0.00,usd,,Live,Paid,cus_A,fail,
    ch_2,2024-01-06 10:00:00,100.00,20.00,eur,true,110.00,22.00,usd,2024-02-01 09:00:00,Live,Paid,cus_B,pass,won
    ch_3,2024-02-05 10:00:00,30.00,30.00,usd,true,30.00,30.00,usd,2024-02-06 09:00:00,Live,Refunded,cus_A,pass,
    ch_4,2024-02-06 10:00:00,900.00,0.00,usd,false,,,,,Live,Failed,cus_C,pass,
    ch_5,2024-02-07 10:00:00,800.00,0.00,usd,true,800.00,0.00,usd,,Test,Paid,cus_C,pass,
    ch_6,2024-02-08 10:00:00,700.00,0.00,usd,true,700.00,0.00,usd,,Live,Paid,cus_C,pass,lost
    ,2024-02-09 10:00:00,600.00,,usd,,,,,,Live,requires_payment_method,,,
  draft:
    columns:
      {customer_id: Customer ID, occurred_at: Created date (UTC), revenue: Converted Amount,
       refunded: Converted Amount Refunded, refunded_at: Refunded date (UTC),
       currency: Converted Currency, event_id: id}
    keep: {Status: [Paid, Refunded], Captured: [true], Mode: [Live], Dispute Status: [null, won]}
    ignore: [Amount Refunded, Currency, Card CVC Status]
    revenue_per: row
    timezone: UTC
  revenue: 143  # 55 + 88 + 0
  customers: 2

stripe_payments_of_guests:
  layout: a Stripe payments export
  rows: |
    id,Created (UTC),Amount,Amount Refunded,Currency,Status,Customer ID,Customer Email
    ch_1,2024-01-05 10:00,20.00,5.00,gbp,Paid,,ann@x.io
    ch_2,2024-02-05 10:00,20.00,0.00,gbp,Paid,,ann@x.io
    ch_3,2024-02-06 10:00,30.00,0.00,gbp,Paid,cus_B,bo@x.io
  draft:
    columns:
      {customer_id: Customer Email, occurred_at: Created (UTC), revenue: Amount,
       refunded: Amount Refunded, currency: Currency, event_id: id}
    keep: {Status: [Paid]}
    revenue_per: row
    timezone: UTC
  revenue: 65
  customers: 2

stripe_invoices:
  layout: a Stripe invoices export
  rows: |
    id,Amount Due,Customer,Date (UTC),Subscription,Currency,Subtotal,Tax,Total,Status
    in_1,24.00,cus_A,2024-01-05 10:00,sub_1,eur,20.00,4.00,24.00,paid
    in_2,24.00,cus_A,2024-02-05 10:00,sub_1,eur,20.00,4.00,24.00,open
    in_3,50.00,cus_B,2024-02-06 10:00,sub_2,eur,50.00,,50.00,paid
    in_4,90.00,cus_C,2024-02-07 10:00,sub_3,eur,90.00,,90.00,void
  draft:
    columns:
      {customer_id: Customer, occurred_at: Date (UTC), revenue: Total, tax: Tax,
       currency: Currency, event_id: id, subscription_id: Subscription}
    keep: {Status: [paid]}
    revenue_per: row
    timezone: UTC
  revenue: 70
  customers: 2

stripe_charges:
  layout: Stripe's table of charges
  rows: |
    id,amount,amount_refunded,captured,created,currency,customer,livemode,paid,refunded,status
    ch_1,2900,0,true,1704448800,usd,cus_A,true,true,false,succeeded
    ch_2,5000,5000,true,1707127200,usd,cus_A,true,true,true,succeeded
    ch_3,1000,250,true,1707213600,usd,cus_B,true,true,false,succeeded
    ch_4,9900,0,true,1707300000,usd,cus_C,false,true,false,succeeded
    ch_5,8800,0,false,1707386400,usd,cus_C,true,true,false,succeeded
    ch_6,7700,0,false,1707472800,usd,cus_C,true,false,false,failed
  draft:
    columns:
      {customer_id: customer, occurred_at: created, revenue: amount, refunded: amount_refunded,
       currency: currency, event_id: id}
    keep: {status: [succeeded], paid: [true], captured: [true], livemode: [true]}
    ignore: [refunded]
    revenue_per: row
    minor_units: true
    timezone: UTC
  revenue: 36.5
  customers: 2

stripe_charges_already_in_dollars:
  layout: Stripe's table of charges
  rows: |
    ID,AMOUNT,AMOUNT_REFUNDED,CREATED,CURRENCY,CUSTOMER_ID,LIVEMODE,STATUS,_FIVETRAN_DELETED
    ch_1,29.5,0,2024-01-05 10:00:00,usd,cus_A,1,succeeded,0
    ch_2,10,0,2024-02-05 10:00:00,usd,cus_A,1,succeeded,0
    ch_3,99,0,2024-02-06 10:00:00,usd,cus_B,1,succeeded,1
  draft:
    columns:
      {customer_id: CUSTOMER_ID, occurred_at: CREATED, revenue: AMOUNT, refunded: AMOUNT_REFUNDED,
       currency: CURRENCY, event_id: ID}
    keep: {STATUS: [succeeded], LIVEMODE: [true], _FIVETRAN_DELETED: [false]}
    revenue_per: row
    timezone: UTC
  revenue: 39.5
  customers: 1

woocommerce_analytics:
  layout: the orders report of WooCommerce Analytics
  rows: |
    Date,Order #,Status,Customer,Customer type,Product(s),Items sold,Coupon(s),Net Sales
    2024-01-05 10:00:00,11,completed,Ann Ash,new,1× Mug,1,,40
    2024-01-06 10:00:00,12,refunded,Bo Bay,new,1× Lamp,1,,300
    2024-02-01 10:00:00,12,completed,Bo Bay,returning,,-1,,-300
    2024-02-05 10:00:00,13,shipped,Ann Ash,returning,1× Cap,1,,15
    2024-02-06 10:00:00,14,on-hold,Cy Cove,new,1× Cap,1,,900
  draft:
    columns: {customer_id: Customer, occurred_at: Date, revenue: Net Sales, order_id: "Order #"}
    keep: {Status: [completed, refunded, shipped]}
    revenue_per: row
  revenue: 55
  customers: 2

woocommerce_analytics_without_refund_rows:
  layout: the orders report of WooCommerce Analytics
  rows: |
    Date,Order #,Status,Customer,Product(s),N. Revenue
    2024-01-05 10:00:00,11,Completed,Ann Ash,1× Mug,40
    2024-02-06 10:00:00,12,Refunded,Ann Ash,1× Lamp,300
  draft:
    columns: {customer_id: Customer, occurred_at: Date, revenue: N. Revenue, order_id: "Order #"}
    keep: {Status: [Completed]}
    revenue_per: row
  revenue: 40
  customers: 1

woocommerce_order_stats:
  layout: WooCommerce's table wc_order_stats
  rows: |
    order_id,parent_id,date_created,num_items_sold,total_sales,tax_total,net_total,status,customer_id
    1,0,2024-01-05 10:00:00,1,48,8,40,wc-completed,7
    2,0,2024-01-06 10:00:00,1,24,4,20,wc-refunded,8
    3,2,2024-02-01 10:00:00,-1,-24,-4,-20,wc-refunded,8
    4,0,2024-02-02 10:00:00,1,600,100,500,wc-checkout-draft,9
    5,0,2024-02-03 10:00:00,1,12,2,10,wc-processing,0
  draft:
    columns:
      {customer_id: customer_id, occurred_at: date_created, revenue: net_total, order_id: order_id,
       event_id: order_id}
    keep: {status: [wc-completed, wc-processing, wc-refunded]}
    revenue_per: row
    guest_ids: ["0"]
  revenue: 40  # a guest's 10 is no customer's
  customers: 2

woocommerce_advanced_order_export:
  layout: a WooCommerce export by Advanced Order Export
  rows: |
    Order Number,Order Status,Order Date,Email (Billing),Order Refund Amount,Order Total Amount,Order Total Tax Amount,Item Name,Quantity (- Refund)
    21,Completed,2024-01-05 10:00,ann@x.io,12,120,20,Mug,1
    21,Completed,2024-01-05 10:00,ann@x.io,12,120,20,Cap,2
    22,Pending payment,2024-02-05 10:00,bo@x.io,0,600,100,Bag,1
    23,Processing,2024-02-06 10:00,cy@x.io,0,36,6,Bag,1
  draft:
    columns:
      {customer_id: Email (Billing), occurred_at: Order Date, revenue: Order Total Amount,
       tax: Order Total Tax Amount, refunded: Order Refund Amount, order_id: Order Number}
    keep: {Order Status: [Completed, Processing]}
    ignore: [Quantity (- Refund)]
    revenue_per: order
    guest_ids: ["0"]
  revenue: 120  # (100 - 10) + 30
  customers: 2

woocommerce_advanced_order_export_after_refunds:
  layout: a WooCommerce export by Advanced Order Export
  rows: |
    Order Number,Order Status,Order Date,Email (Billing),Order Refund Amount,Order Total Amount (- Refund)
    21,Completed,2024-01-05 10:00,ann@x.io,12,108
    22,Completed,2024-02-05 10:00,ann@x.io,0,10
  draft:
    columns:
      {customer_id: Email (Billing), occurred_at: Order Date, order_id: Order Number,
       revenue: Order Total Amount (- Refund)}
    keep: {Order Status: [Completed]}
    ignore: [Order Refund Amount]
    revenue_per: order
    guest_ids: ["0"]
  revenue: 118
  customers: 1

woocommerce_webtoffee:
  layout: a WooCommerce export by WebToffee or SkyVerge
  rows: |
    order_id,order_date,status,shipping_tax_total,tax_total,order_total,order_currency,customer_id,billing_email,refunds
    31,2024-01-05 10:00:00,completed,0,5,30,GBP,0,ann@x.io,
    32,2024-02-05 10:00:00,refunded,0,5,30,GBP,0,ann@x.io,amount:30|reason:late
    33,2024-02-06 10:00:00,processing,0,2,12,GBP,4,bo@x.io,
  draft:
    columns:
      {customer_id: billing_email, occurred_at: order_date, revenue: order_total, tax: tax_total,
       currency: order_currency, order_id: order_id}
    keep: {status: [completed, processing]}
    revenue_per: order
  revenue: 35
  customers: 2

amazon_shipments:
  layout: Amazon's report of fulfilled shipments
  rows: |
    Amazon Order Id,Shipment Item Id,Purchase Date,Buyer Email,Currency,Item Price,Item Tax,Item Promo Discount
    111-1,Da1,2024-01-05T22:00:00-08:00,a1@m.io,USD,30.00,2.40,-5.00
    111-1,Da2,2024-01-05T22:00:00-08:00,a1@m.io,USD,30.00,2.40,0.00
    111-2,Da3,2024-02-05T10:00:00-08:00,b2@m.io,USD,12.00,0.96,0.00
  draft:
    columns:
      {customer_id: Buyer Email, occurred_at: Purchase Date, revenue: Item Price,
       discount: Item Promo Discount, currency: Currency, order_id: Amazon Order Id,
       event_id: Shipment Item Id}
    revenue_per: row
    timezone: as_written
  revenue: 67
  customers: 2

amazon_orders_with_tax_on_top:
  layout: an Amazon order report
  rows: |
    amazon-order-id,purchase-date,order-status,item-status,buyer-email,quantity,currency,item-price,item-tax
    111-1,2024-01-05T10:00:00+00:00,Shipped,Shipped,a1@m.io,3,USD,60.00,4.80
    111-2,2024-02-05T10:00:00+00:00,Cancelled,,b2@m.io,0,,,
    111-3,2024-02-06T10:00:00+00:00,Pending,Unshipped,b2@m.io,1,USD,99.00,
  draft:
    columns:
      {customer_id: buyer-email, occurred_at: purchase-date, revenue: item-price,
       currency: currency, order_id: amazon-order-id}
    keep: {order-status: [Shipped], item-status: [Shipped]}
    revenue_per: row
    timezone: as_written
  revenue: 60
  customers: 1

amazon_orders_with_tax_included:
  layout: an Amazon order report
  rows: |
    order-id,order-item-id,purchase-date,payments-date,buyer-email,currency,item-price,item-tax,item-promotion-discount
    202-1,901,2024-01-05T10:00:00+00:00,2024-01-05T10:00:00+00:00,a1@m.io,GBP,60.00,10.00,-6.00
    202-2,902,2024-02-05T10:00:00+00:00,2024-02-05T10:00:00+00:00,a1@m.io,GBP,24.00,4.00,0.00
  draft:
    columns:
      {customer_id: buyer-email, occurred_at: purchase-date, revenue: item-price, tax: item-tax,
       discount: item-promotion-discount, currency: currency, order_id: order-id,
       event_id: order-item-id}
    revenue_per: row
    timezone: as_written
  revenue: 65  # (50 - 5) + 20
  customers: 1

paypal:
  layout: a PayPal activity download
  rows: |
    Date,TimeZone,Type,Status,Currency,Gross,From Email Address,To Email Address,Transaction ID,Sales Tax,Balance Impact
    01/05/2024,PST,Express Checkout Payment,Completed,USD,110.00,ann@x.io,shop@x.io,T1,10.00,Credit
    01/05/2024,PST,Shopping Cart Item,Completed,USD,110.00,ann@x.io,shop@x.io,T1,,
    01/06/2024,PST,Website Payment,Refunded,USD,40.00,bo@x.io,shop@x.io,T2,,Credit
    02/01/2024,PST,Payment Refund,Completed,USD,-40.00,shop@x.io,bo@x.io,T3,,Debit
    02/02/2024,PST,General Payment,Completed,USD,-70.00,shop@x.io,supplier@x.io,T4,,Debit
    02/03/2024,PST,Payment Refund,Completed,USD,25.00,supplier@x.io,shop@x.io,T5,,Credit
    02/04/2024,PST,Bank Deposit to PP Account,Completed,USD,500.00,,shop@x.io,T6,,Credit
    02/05/2024,PST,Website Payment,Pending,USD,900.00,cy@x.io,shop@x.io,T7,,Memo
  draft:
    columns:
      {customer_id: From Email Address, refunded_to: To Email Address, occurred_at: Date,
       revenue: Gross, tax: Sales Tax, currency: Currency, event_id: Transaction ID}
    keep:
      Type: [Express Checkout Payment, Website Payment, General Payment, Payment Refund]
      Status: [Completed, Refunded]
      Balance Impact: [Credit, Debit]
    refunds: {Type: [Payment Refund, Refund, Payment Reversal, Reversal, Chargeback]}
    revenue_per: row
    date_order: mdy
  revenue: 100  # the supplier is no customer
  customers: 2

square_transactions:
  layout: a Square export of transactions or items
  rows: |
    Date,Time Zone,Gross Sales,Net Sales,Tax,Partial Refunds,Total Collected,Transaction ID,Event Type,Customer ID,Transaction Status
    01/05/24,Pacific Time (US & Canada),$50.00,$45.00,$3.60,$0.00,$48.60,t1,Payment,A1,Complete
    01/06/24,Pacific Time (US & Canada),$20.00,$20.00,$1.60,$0.00,$21.60,t2,Payment,B2,Complete
    02/01/24,Pacific Time (US & Canada),-$20.00,-$20.00,-$1.60,$0.00,-$21.60,t2,Refund,B2,Complete
    02/02/24,Pacific Time (US & Canada),$0.00,$0.00,$0.00,-$5.00,-$5.00,t1,Refund,A1,Complete
    02/03/24,Pacific Time (US & Canada),$90.00,$90.00,$0.00,$0.00,$90.00,t3,Payment,C3,Voided
  draft:
    columns:
      {customer_id: Customer ID, occurred_at: Date, revenue: Net Sales, refunded: Partial Refunds,
       order_id: Transaction ID}
    keep: {Transaction Status: [Complete], Event Type: [Payment, Refund]}
    refunds: {Event Type: [Refund]}
    revenue_per: row
    date_order: mdy
  revenue: 40
  customers: 2

square_items:
  layout: a Square export of transactions or items
  rows: |
    Date,Item,Qty,Price Point Name,Gross Sales,Net Sales,Transaction ID,Customer ID,Customer Name
    2024-01-05,Tea,1,Regular,$4.00,$4.00,t1,,Ann Ash
    2024-01-05,Bun,1,Regular,$4.00,$4.00,t1,,Ann Ash
    2024-02-05,Tea,2,Regular,$8.00,$7.00,t2,,Bo Bay
  draft:
    columns:
      {customer_id: Customer Name, occurred_at: Date, revenue: Net Sales, order_id: Transaction ID}
    revenue_per: row
  revenue: 15
  customers: 2

etsy_orders:
  layout: Etsy's export of sold orders
  rows: |
    Sale Date,Order ID,Buyer User ID,Full Name,Currency,Order Value,Discount Amount,Shipping,Sales Tax,Order Total,Status,Order Net
    01/05/24,41,ann1,Ann Ash,USD,60.00,6.00,5.00,0,63.70,,56.80
    02/06/24,42,ann1,Ann Ash,USD,20.00,0.00,5.00,0,27.00,Completed,23.90
    02/07/24,43,bo2,Bo Bay,USD,90.00,0.00,5.00,0,95.00,Canceled,91.90
  draft:
    columns:
      {customer_id: Buyer User ID, occurred_at: Sale Date, revenue: Order Value,
       discount: Discount Amount, currency: Currency, order_id: Order ID}
    keep: {Status: [null, Completed]}
    revenue_per: order
    date_order: mdy
  revenue: 74
  customers: 1

etsy_items_saved_day_first:
  layout: Etsy's export of sold order items
  rows: |
    Sale Date,Buyer,Quantity,Price,Discount Amount,Item Total,Currency,Transaction ID,Listing ID,Order ID
    25/01/2024,Ann Ash (ann1),2,10.00,3.00,20.00,EUR,501,9,41
    25/01/2024,Ann Ash (ann1),1,20.00,0.00,20.00,EUR,502,8,41
    06/02/2024,Bo Bay (bo2),1,10.00,0.00,10.00,EUR,503,9,42
  draft:
    columns:
      {customer_id: Buyer, occurred_at: Sale Date, revenue: Item Total, discount: Discount Amount,
       currency: Currency, order_id: Order ID, event_id: Transaction ID}
    revenue_per: row
  revenue: 47
  customers: 2

# Files of no known layout.

failed_and_refunded_statuses:
  rows: |
    customer,date,amount,status,is_test
    a,2024-01-05,10,paid,no
    a,2024-02-05,20,shipped,no
    b,2024-02-06,300,failed,no
    b,2024-02-07,400,refunded,no
    b,2024-02-08,500,pending,no
    c,2024-02-09,600,paid,yes
  draft:
    columns: &plain {customer_id: customer, occurred_at: date, revenue: amount}
    keep: {status: [paid, shipped], is_test: ["no"]}
  revenue: 30
  customers: 1

cancelled_orders_with_a_date:
  rows: |
    order_id,customer,created_at,amount,cancelled_at
    1,a,2024-01-05,10,
    2,b,2024-02-05,300,2024-02-06
  draft:
    columns: {<<: *plain, occurred_at: created_at, order_id: order_id}
    keep: {cancelled_at: [null]}
  revenue: 10
  customers: 1

status_of_the_subscription:
  rows: |
    customer,date,amount,status
    a,2024-01-05,10,cancelled
    a,2024-02-05,10,cancelled
    b,2024-01-06,10,cancelled
    b,2024-02-06,10,cancelled
    c,2024-01-07,10,cancelled
    c,2024-02-07,10,cancelled
    d,2024-03-08,10,active
  draft: {columns: *plain, ignore: [status]}
  revenue: 70
  customers: 4

positive_refund_rows:
  rows: |
    order_id,customer,date,amount,type
    1,a,2024-01-05,50,sale
    1,a,2024-02-05,50,refund
    2,a,2024-02-06,15,sale
    3,a,2024-02-07,99,void
  draft:
    columns: {<<: *plain, order_id: order_id}
    refunds: {type: [refund]}
    keep: {type: [refund, sale]}
  revenue: 15
  customers: 1

refund_flag:
  rows: |
    customer,date,amount,is_refund
    a,2024-01-05,50,0
    a,2024-02-05,20,1
  draft: {columns: *plain, refunds: {is_refund: ["1"]}}
  revenue: 30
  customers: 1

refunded_flag:
  rows: |
    customer,date,amount,refunded
    a,2024-01-05,50,0
    a,2024-02-05,20,1
  draft: {columns: *plain, keep: {refunded: ["0"]}}
  revenue: 50
  customers: 1

refund_column:
  rows: |
    customer,date,amount,status,Refund Count,Refund Value,Refund Date,ccy
    a,2024-01-05,50,refunded,1,50,2024-02-01,EUR
    a,2024-02-05,20,paid,1,5,2024-02-09,EUR
  draft:
    columns: {<<: *plain, refunded: Refund Value, refunded_at: Refund Date, currency: ccy}
  revenue: 15
  customers: 1

refunds_as_a_column_and_as_rows:
  rows: |
    customer,date,amount,refunded_amount
    a,2024-01-05,50,20
    a,2024-02-05,-20,
  draft: {columns: *plain, ignore: [refunded_amount]}
  revenue: 30
  customers: 1

sales_already_net_of_returns:
  rows: |
    customer,date,Gross Sales,Returns,Net Sales
    a,2024-01-05,50,-20,30
    a,2024-02-05,10,0,10
  draft: {columns: {<<: *plain, revenue: Net Sales}, ignore: [Returns]}
  revenue: 40
  customers: 1

amounts_already_converted:
  rows: |
    customer,date,amount_usd,currency
    a,2024-01-05,11,EUR
    a,2024-02-05,10,USD
  draft: {columns: {<<: *plain, revenue: amount_usd}, ignore: [currency]}
  revenue: 21
  customers: 1

total_on_each_line:
  rows: |
    Receipt No,customer,date,item,Total
    1,a,2024-01-05,Mug,35
    1,a,2024-01-05,Cap,35
    2,b,2024-02-05,Mug,20
  draft:
    columns: {<<: *plain, revenue: Total, order_id: Receipt No}
    revenue_per: order
  revenue: 55
  customers: 2

lines_of_equal_price:
  rows: |
    order_id,customer,date,qty,price,Total
    1,a,2024-01-05,2,10,20
    1,a,2024-01-05,1,20,20
    2,b,2024-02-05,1,5,5
  draft:
    columns: {<<: *plain, revenue: Total, order_id: order_id}
    revenue_per: row
  revenue: 45
  customers: 2

a_retried_payment:
  rows: |
    order_id,customer,date,amount,result
    1,a,2024-01-05,20,declined
    1,a,2024-01-05,20,ok
    2,a,2024-02-05,5,ok
  draft: {columns: {<<: *plain, order_id: order_id}, keep: {result: [ok]}}
  revenue: 25
  customers: 1

guests:
  rows: |
    customer,date,amount
    Guest,2024-01-04,100
    Guest,2024-01-05,100
    7,2024-01-06,10
    0,2024-02-07,5
  draft: {columns: *plain, guest_ids: [Guest]}
  revenue: 15
  customers: 2

a_new_id_at_each_checkout:
  rows: |
    customer,email,date,amount
    1,ann@x.io,2024-01-05,10
    2,Ann@x.io,2024-02-05,10
    3,bo@x.io,2024-02-06,10
  draft: {columns: {<<: *plain, customer_id: email}}
  revenue: 30
  customers: 2

a_sound_id_and_a_changed_email:
  rows: |
    customer,email,date,amount
    1,ann@x.io,2024-01-05,10
    1,ann@y.io,2024-02-05,10
    2,bo@x.io,2024-01-06,10
    2,bo@x.io,2024-02-06,10
  draft: {columns: *plain}
  revenue: 40
  customers: 2

totals_by_month:
  rows: |
    ID,Month,Sales
    1,2024-01,10
    1,2024-02,20
    2,2024-02,5
  draft: {columns: {customer_id: ID, occurred_at: Month, revenue: Sales}}
  revenue: 35
  customers: 2

net_amount_beside_its_refunds:
  rows: |
    customer_id,date,gross_amount,refund_amount,net_amount
    a,2024-01-05,100,30,70
    b,2024-01-06,100,0,100
  draft:
    columns: {customer_id: customer_id, occurred_at: date, revenue: net_amount}
    ignore: [refund_amount]
  revenue: 170
  customers: 2

invoices_and_their_payments_in_cents:
  rows: |
    Date,Transaction Type,Customer,amount_cents
    2024-01-05,Invoice,a,10000
    2024-01-09,Payment,a,10000
    2024-01-09,Estimate,b,50000
    2024-01-10,Sales Receipt,c,5000
  draft:
    columns: {customer_id: Customer, occurred_at: Date, revenue: amount_cents}
    keep: {Transaction Type: [Invoice, Sales Receipt]}
    minor_units: true
  revenue: 150
  customers: 2
