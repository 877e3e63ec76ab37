# The exports that Attrition knows. The first whose signature a file has is the one.
#
# name       Completes "This is ...".
# input      activity, unless it says subscriptions.
# signature  Headers that must all be there, and that no other kind of file has together.
# columns    Attrition's column, and its header.
# keep       By header, the values that `count`, and a pattern for `others` that are known not to.
#            Any other value is shown to the user, and left out unless `unknown_count`.
#            A refunded status counts only if the file also holds its refund.
# refunds    By header, the values that mark a refund.
# ignore     Columns that look as if they changed the answer, and do not.
# keys       Other keys of the input. `date_order` and `minor_units` yield to the cells.
# revenue    What the revenue or the price is, for the user.
# variants   Columns, keys and revenue that apply `when` most rows have the given values.
# no_customer  What to do if the file names no customer.
#
# "A | B" is the first of these headers that the file has; one that it lacks is passed over.
# Case, spaces, hyphens and underscores are ignored.

- name: a Shopify orders export
  signature:
    - Name
    - Email
    - Financial Status
    - Created at
    - Total
    - Paid at | Fulfillment Status | Lineitem quantity | Lineitem name | Refunded Amount
  columns:
    customer_id: Email
    occurred_at: Created at
    revenue: Total
    tax: Taxes
    refunded: Refunded Amount
    currency: Currency
    order_id: Name
  keep:
    Financial Status:
      count: [paid, partially_paid, authorized, partially_refunded, refunded]
      others: pending|voided|expired|unpaid|due
    Cancelled at | Canceled at: {count: [null], others: .*}
  ignore: [Fulfillment Status, Lineitem fulfillment status]
  keys: {revenue_per: order, timezone: as_written}
  revenue: each order's total with shipping

- &stripe_payments
  name: a Stripe payments export
  signature:
    - &stripe_created Created date (UTC) | Created (UTC) | Created date | Created
    - Converted Amount
    - Converted Amount Refunded
  columns:
    customer_id: Customer ID | Customer Email
    occurred_at: *stripe_created
    revenue: Converted Amount
    refunded: Converted Amount Refunded
    refunded_at: Refunded date (UTC) | Refunded date
    currency: Converted Currency
    event_id: id
  keep:
    Status:
      count: [Paid, Succeeded, Partially Refunded, Refunded]
      others: &stripe_unpaid failed|pending|processing|incomplete|uncaptured|canceled|requires .*
    Captured: {count: [true, null], others: .*}
    Mode: {count: [Live, null], others: test}
    Dispute Status:
      count:
        [null, won, needs_response, under_review, warning_needs_response, warning_under_review,
         warning_closed, charge_refunded]
      others: lost
      unknown_count: true
  ignore: [Currency, Amount Refunded, Card CVC Status, Card AVS Zip Status, Card AVS Line1 Status]
  revenue: each payment as Stripe converted it, with any tax and before fees

- <<: *stripe_payments
  signature: [Created date (UTC) | Created (UTC), Amount, Amount Refunded, Status]
  columns:
    customer_id: Customer ID | Customer Email
    occurred_at: *stripe_created
    revenue: Amount
    refunded: Amount Refunded
    refunded_at: Refunded date (UTC)
    currency: Currency
    event_id: id
  ignore: [Card CVC Status, Card AVS Zip Status, Card AVS Line1 Status]
  revenue: each payment, with any tax and before fees

- name: a Stripe invoices export
  signature:
    - Date (UTC)
    - Total
    - Status | Paid
    - Amount Due | Amount Paid
    - Subscription | Paid At (UTC) | Finalized At (UTC) | Starting Balance
  columns:
    customer_id: Customer | Customer ID | Customer Email
    occurred_at: Date (UTC)
    revenue: Total
    tax: Tax
    currency: Currency
    event_id: id
    # An invoice's own Period Start and Period End are those of the cycle before it.
    period_start: Minimum Line Item Period Start (UTC) | Minimum Line Item Period Start
    period_end: Maximum Line Item Period End (UTC) | Maximum Line Item Period End
    subscription_id: Subscription | Subscription ID
    plan: Product | Product Name | Plan | Plan Name
  keep:
    Status: {count: [paid], others: draft|open|past due|void|uncollectible}
    Paid: {count: [true, null], others: .*}
  revenue: each paid invoice's total. This export holds no refunds, and the payments export does

- name: Stripe's table of charges
  signature:
    - created
    - amount
    - amount_refunded
    - currency
    - livemode | paid | amount_captured | balance_transaction | balance_transaction_id
  columns:
    customer_id: customer_id | customer | receipt_email | billing_details_email
    occurred_at: created
    revenue: amount
    refunded: amount_refunded
    currency: currency
    event_id: id
  keep:
    status: {count: [succeeded, paid], others: *stripe_unpaid}
    paid: {count: [true], others: .*}
    captured: {count: [true, null], others: .*}
    livemode: {count: [true], others: .*}
    _fivetran_deleted | is_deleted: {count: [false, null], others: .*}
  ignore: [refunded, card_cvc_check, outcome_type, outcome_network_status]
  keys: {minor_units: true, timezone: UTC}
  revenue: each charge, with any tax and before fees

- name: a Stripe subscriptions export
  input: subscriptions
  signature:
    - id
    - Customer ID
    - Status
    - &stripe_start Start Date (UTC) | Created (UTC) | Start (UTC)
    - Current Period End (UTC)
  columns:
    customer_id: Customer ID
    started_at: *stripe_start  # Start (UTC) moves at each change of plan
    subscription_id: id
    ended_at: Ended At (UTC)
    cancelled_at: Canceled At (UTC)
    trial_ends_at: Trial End (UTC)
    renews_at: Current Period End (UTC)
    amount: Amount
    quantity: Quantity
    interval: Interval
    interval_count: Interval Count
    currency: Currency
    plan: Product | Product Name | Plan
    status: Status
    churn_reason: Cancellation Reason
  revenue: the list price for one interval

- name: Stripe's table of subscriptions
  input: subscriptions
  signature:
    - id
    - customer_id | customer
    - start_date | created
    - cancel_at_period_end
    - canceled_at
    - ended_at
  columns:
    customer_id: customer_id | customer
    started_at: start_date | created
    subscription_id: id
    ended_at: ended_at
    cancelled_at: canceled_at
    trial_ends_at: trial_end
    renews_at: current_period_end
    amount: plan_amount | plan.amount | price_unit_amount | unit_amount
    quantity: quantity
    interval: plan_interval | plan.interval | recurring_interval | interval
    interval_count: plan_interval_count | plan.interval_count | recurring_interval_count | interval_count
    currency: currency | plan_currency | plan.currency
    plan: plan_nickname | plan.nickname | plan_id | plan.id | price_id
    status: status
    churn_reason: cancellation_details_reason | cancellation_details.reason | cancellation_reason
  keep:
    livemode: {count: [true], others: .*}
    _fivetran_active: {count: [true], others: .*}  # the other rows are earlier versions
    _fivetran_deleted | is_deleted: {count: [false, null], others: .*}
  keys: {minor_units: true, timezone: UTC}
  revenue: the list price for one interval

# "canceled" is a notice here, and "expired" the end.
- name: a Recurly subscriptions export
  input: subscriptions
  signature: [uuid, account_code, plan_code, activated_at, total_recurring_amount]
  columns:
    customer_id: account_code
    started_at: activated_at
    subscription_id: uuid
    ended_at: expires_at
    cancelled_at: canceled_at
    trial_ends_at: trial_ends_at
    renews_at: current_period_ends_at
    amount: total_recurring_amount
    currency: currency
    plan: plan_name | plan_code
    status: state
    churn_reason: expiration_reason
  revenue: all units and add-ons for one interval, before coupons and tax

# Chargebee's cancelled_at is the end, which may lie ahead. Its activated_at moves on a return.
- name: a Chargebee subscriptions export
  input: subscriptions
  signature: [subscriptions.id, subscriptions.status, subscriptions.started_at | subscriptions.created_at]
  columns:
    customer_id: customers.id | subscriptions.customer_id | customers.email
    started_at: subscriptions.started_at | subscriptions.created_at
    subscription_id: subscriptions.id
    ended_at: subscriptions.cancelled_at
    cancelled_at: subscriptions.cancel_schedule_created_at
    trial_ends_at: subscriptions.trial_end
    renews_at: subscriptions.current_term_end
    amount: subscriptions.plan_unit_price | subscriptions.plan_amount | subscriptions.mrr
    quantity: subscriptions.plan_quantity
    interval: subscriptions.billing_period_unit
    interval_count: subscriptions.billing_period
    currency: subscriptions.currency_code | subscriptions.currency
    plan: subscriptions.plan_id
    status: subscriptions.status
    churn_reason: subscriptions.cancel_reason | subscriptions.cancel_reason_code
  revenue: the plan's, without add-ons and coupons, and in whole currency units

- name: Chargebee's table of subscriptions
  input: subscriptions
  signature: [id, customer_id, started_at, current_term_end, billing_period_unit]
  columns:
    customer_id: customer_id
    started_at: started_at
    subscription_id: id
    ended_at: cancelled_at
    cancelled_at: cancel_schedule_created_at
    trial_ends_at: trial_end
    renews_at: current_term_end
    amount: plan_unit_price | plan_amount | mrr
    quantity: plan_quantity
    interval: billing_period_unit
    interval_count: billing_period
    currency: currency_code
    plan: plan_id
    status: status
    churn_reason: cancel_reason | cancel_reason_code
  keep:
    deleted | is_deleted | _fivetran_deleted: {count: [false, null], others: .*}
  keys: {minor_units: true, timezone: UTC}
  revenue: the plan's, without add-ons and coupons

- name: the orders report of WooCommerce Analytics
  signature: [Date, "Order #", Net Sales | N. Revenue, Product(s) | Coupon(s) | Items sold]
  columns:
    customer_id: Customer Email | Email | Customer
    occurred_at: Date
    revenue: Net Sales | N. Revenue
    order_id: "Order #"
  keep:
    # Shops add statuses such as "shipped", which WooCommerce's own reports count.
    Status: &woocommerce_status
      count: [completed, processing, refunded]
      others: (wc )?(pending( payment)?|on hold|failed|cancelled|trash|(checkout |auto )?draft)
      unknown_count: true
  revenue: net sales, without tax and shipping

- name: WooCommerce's table wc_order_stats
  signature: [order_id, date_created, net_total, num_items_sold | returning_customer | total_sales]
  columns:
    customer_id: customer_id
    occurred_at: date_created
    revenue: net_total
    order_id: order_id
    event_id: order_id
  keep:
    status: {<<: *woocommerce_status, count: [wc-completed, wc-processing, wc-refunded]}
  keys: {guest_ids: ["0"]}
  revenue: net sales, without tax and shipping

- &advanced_order_export
  name: a WooCommerce export by Advanced Order Export
  signature:
    - Order Number | Order ID
    - Order Date
    - Order Total Amount
    - &billing Email (Billing) | First Name (Billing) | Full Name (Billing) | Order Total Tax Amount
  columns: &advanced_columns
    customer_id: Email (Billing) | Customer User Email | Customer User ID | Full Name (Billing)
    occurred_at: Order Date
    revenue: Order Total Amount
    tax: Order Total Tax Amount
    refunded: Order Refund Amount
    currency: Currency
    order_id: Order Number | Order ID
  keep: {Order Status: *woocommerce_status}
  ignore: [Quantity (- Refund), Order Total Amount (- Refund)]
  keys: {revenue_per: order, guest_ids: ["0"]}
  revenue: each order's total with shipping

- <<: *advanced_order_export
  signature: [Order Number | Order ID, Order Date, Order Total Amount (- Refund), *billing]
  columns:
    <<: *advanced_columns
    revenue: Order Total Amount (- Refund)
    tax: Order Total Tax Amount (- Refund)
    refunded: null
  ignore: [Quantity (- Refund), Order Refund Amount]
  revenue: each order's total with shipping, after refunds

- name: a WooCommerce export by WebToffee or SkyVerge
  signature:
    - order_id | order_number
    - order_date
    - order_total
    - billing_email
    - shipping_tax_total | fee_tax_total | wt_import_key | customer_user
  columns:
    customer_id: billing_email | customer_email
    occurred_at: order_date
    revenue: order_total
    tax: tax_total
    refunded: refunded_total
    currency: order_currency
    order_id: order_id | order_number
  keep: {status: *woocommerce_status}
  keys: {revenue_per: order}
  revenue: each order's total with shipping

- name: Amazon's report of fulfilled shipments
  signature: [amazon-order-id, shipment-item-id | shipment-id, purchase-date, item-price]
  columns:
    customer_id: buyer-email
    occurred_at: purchase-date
    revenue: item-price
    discount: item-promotion-discount | item-promo-discount
    currency: currency
    order_id: amazon-order-id
    event_id: shipment-item-id
  keys: {timezone: as_written}
  revenue: each line's price, without shipping and tax. This report holds no refunds

- name: an Amazon order report
  signature:
    - amazon-order-id | order-id
    - purchase-date
    - item-price
    - amazon-order-id | payments-date | quantity-purchased
  columns:
    customer_id: buyer-email
    occurred_at: purchase-date
    revenue: item-price
    discount: item-promotion-discount
    currency: currency
    order_id: amazon-order-id | order-id
    event_id: order-item-id
  keep:
    order-status:
      count:
        [Shipped, Shipping, Unshipped, Partially Shipped, Complete, InvoiceUnconfirmed,
         Shipped - Delivered to Buyer, Shipped - Picked Up, Shipped - Out for Delivery,
         Pending - Waiting for Pick Up]
      others: pending( ?availability)?|cancell?ed|unfulfillable|.*(return|reject|lost|damaged).*
    item-status: {count: [Shipped, Unshipped, null], others: "cancell?ed", unknown_count: true}
  keys: {timezone: as_written}
  revenue: each line's price, without shipping and tax. This report holds no refunds
  variants:
    # Outside the United States and Canada, the price includes tax.
    - when: {currency: [EUR, GBP, SEK, PLN, TRY, JPY, INR, AUD, SGD, AED, SAR, EGP, MXN, BRL, ZAR]}
      columns: {tax: item-tax}
      revenue: each line's price, without shipping. This report holds no refunds
  no_customer: >-
    Amazon's All Orders report names no buyer. Download the Amazon Fulfilled Shipments report, or an
    order report with buyer-email.

- name: a PayPal activity download
  signature: [Date, Type, Status, Gross, From Email Address, To Email Address]
  columns:
    customer_id: From Email Address
    refunded_to: To Email Address
    occurred_at: Date
    revenue: Gross
    tax: Sales Tax
    currency: Currency
    event_id: Transaction ID
  keep:
    Type:
      count:
        [Express Checkout Payment, Website Payment, General Payment, Mobile Payment,
         Subscription Payment, PreApproved Payment Bill User Payment, eBay Auction Payment,
         Donation Payment, Direct Credit Card Payment, Virtual Terminal Payment, PayPal Here Payment,
         Invoice Payment, Payment Received, Express Checkout Payment Received,
         Web Accept Payment Received, Shopping Cart Payment Received, Mobile Payment Received,
         Recurring Payment Received, Subscription Payment Received, Donation Received,
         Payment Refund, Refund, Payment Reversal, Reversal, Chargeback, Chargeback Reversal]
      others: >-
        .*\b(withdraw|deposit|transfer|conversion|hold|release|authori[sz]ation|fee|cart item|sent|debit card|mass pay|payout|correction|bonus|cash back|funds|funding|reserve|postage|shipping label|tax collected|working capital|buyer credit).*|order|(invoice|request) received
    Status:
      count: [Completed, Cleared, Partially Refunded, Refunded, Reversed]
      others: pending|denied|cancell?ed|expired|unclaimed|uncleared|held|placed|removed|paid
    Balance Impact: {count: [Credit, Debit, null], others: memo}
  # A supplier's refund to the shop is positive, and must not pass for a sale.
  refunds: {Type: [Payment Refund, Refund, Payment Reversal, Reversal, Chargeback]}
  revenue: each payment before fees
  variants:
    - when: {Currency: [USD], TimeZone: [PST, PDT, MST, MDT, CST, CDT, EST, EDT]}
      keys: {date_order: mdy}

- name: a Square export of transactions or items
  signature:
    - Date
    - Gross Sales
    - Net Sales
    - Transaction ID
    - Total Collected | Price Point Name | Modifiers Applied | Event Type
  columns:
    customer_id: Customer ID | Customer Reference ID | Customer Name
    occurred_at: Date
    revenue: Net Sales
    refunded: Partial Refunds
    order_id: Transaction ID
  keep:
    Transaction Status: {count: [Complete, Completed, null], others: "void(ed)?|cancell?ed|pending"}
    Event Type: {count: [Payment, Refund], others: "void(ed)?"}
  refunds: {Event Type: [Refund]}
  revenue: net sales, without tax, tips and gift cards
  variants:
    - when:
        Time Zone:
          [Eastern Time (US & Canada), Central Time (US & Canada), Mountain Time (US & Canada),
           Pacific Time (US & Canada), Arizona, Alaska, Hawaii]
      keys: {date_order: mdy}
  no_customer: Square names a customer only on sales to someone in the Customer Directory.

# Order Total holds tax that Etsy collects and that Sales Tax does not show.
- name: Etsy's export of sold orders
  signature: [Sale Date, Order ID, Order Value, Buyer User ID | Order Net | Card Processing Fees]
  columns:
    customer_id: Buyer User ID | Buyer | Full Name
    occurred_at: Sale Date
    revenue: Order Value
    discount: Discount Amount
    currency: Currency
    order_id: Order ID
  keep:
    Status:
      count: [null, Completed, Paid, Open, Shipped, Partially Refunded]
      others: cancell?ed|(fully )?refunded|payment processing
  keys: {revenue_per: order, date_order: mdy}
  revenue: each order's items, without shipping and tax. Partial refunds are not taken off

- name: Etsy's export of sold order items
  signature: [Sale Date, Order ID, Item Total, Listing ID]
  columns:
    customer_id: Buyer | Ship Name
    occurred_at: Sale Date
    revenue: Item Total
    discount: Discount Amount
    currency: Currency
    order_id: Order ID
    event_id: Transaction ID
  keys: {date_order: mdy}
  revenue: each line's total, without shipping and tax. This export holds no refunds
