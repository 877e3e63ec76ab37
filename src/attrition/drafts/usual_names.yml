# Other headers for each column, likeliest first. Case, spaces, hyphens and underscores are ignored.
usual:
  customer_id: [
    client id, user id, account id, member id, subscriber id, buyer id, player id, customer number,
    customer no, cust id, distinct id, customer, client, user, account, customer email, email,
    email address, billing email, buyer email, customer name, kundennummer, kundennr., kunden nr.,
    kunde, n° client, numéro client, code client, id client, client number, client num,
    account number, account code, member number,
  ]
  occurred_at: [
    order date, invoice date, transaction date, purchase date, payment date, created at, created,
    created date, date created, paid at, event time, event date, timestamp,
    order purchase timestamp, ordered at, sale date, date, datetime, time, day, bestelldatum,
    rechnungsdatum, datum, date de commande, date de facture,
  ]
  revenue: [
    net revenue, net sales, net amount, net total, total, order total, total amount, total price,
    converted amount, amount, amount paid, order value, sales, line total, value, umsatz, betrag,
    montant ht, montant, amount usd, amount eur, amount gbp, revenue usd, revenue eur, revenue gbp,
    amount cents, amount in cents, total cents, revenue cents,
  ]
  quantity: [qty, units]
  unit_price: [price, item price, price each, item cost]
  order_id: [
    order number, order no, invoice no, invoice id, invoice number, invoice, order, transaction id,
    "order #", order name, bestellnummer, rechnungsnummer,
  ]
  currency: [currency code, order currency, währung, devise, moneda]
  refunded: [
    amount refunded, refunded amount, refund amount, total refunded, refund total, refunded total,
    refund, refunds,
  ]
  refunded_at: [refund date, refunded date, date refunded, refunded on, refund at]
  signed_up_at: [
    signup date, sign up date, signed up, signup at, registered at, joined at, join date,
    start date, started at, created at, created, created date, date created,
  ]
  churned_at: [
    churn date, churned, cancelled at, canceled at, cancellation date, cancel date, ended at,
    end date,
  ]
  churn_reason: [cancellation reason, cancel reason, reason]
  period_start: [
    minimum line item period start, line item period start,
    period start date, period from, period starts at, billing period start,
    billing period start date, service period start, service period start date, service start,
    service start date, service from, coverage start, term start,
  ]
  period_end: [
    maximum line item period end, line item period end,
    period end date, period to, period ends at, billing period end, billing period end date,
    service period end, service period end date, service end, service end date, service to,
    coverage end, term end, paid through, paid until,
  ]
  plan: [
    plan name, subscription plan, pricing plan, price plan, plan tier, plan type, plan code,
    plan id, subscription tier, membership plan, tarif,
  ]
  subscription_id: [subscription number, subscription no, sub id, contract id, contract number]
  started_at: [
    start date, subscription start, subscription start date, contract start, contract start date,
    start, starts, started, starts at, start at, started on, subscribed at, subscribed on,
    activated at, activation date, valid from, signed up at, signup date, sign up date, signed up,
    signup at, registered at, joined at, join date, created at, created, created date, date created,
  ]
  ended_at: [
    end date, subscription end, subscription end date, contract end, contract end date, end, ends,
    ended, ends at, end at, ended on, expires at, expires, expired at, expiry date,
    expiration date, valid to, valid until, churned at, churn date, churned,
  ]
  cancelled_at: [
    canceled at, cancelled, canceled, cancelled on, canceled on, cancellation date, cancel date,
    cancelled date, canceled date, notice date, notice given, notice at,
  ]
  trial_ends_at: [trial end, trial ends, trial end date, trial ended at]
  renews_at: [
    renews, renews on, renewal date, next renewal, next renewal date, next billing date,
    next billing at, next payment date, current period end, current period ends at,
    current term end,
  ]
  amount: [
    recurring amount, recurring total, plan amount, price, plan price, subscription price,
    subscription amount, unit price, unit amount, price per seat, fee, total, amount cents,
    amount in cents, price cents, amount usd, price usd,
  ]
  interval: [
    billing interval, billing cycle, billing frequency, billing period, plan interval,
    interval unit, frequency,
  ]
  interval_count: [plan interval count, billing interval count, interval length]
  status: [subscription status, subscription state]
  monthly_revenue: [
    mrr, mrr amount, mrr usd, subscriptions.mrr, monthly recurring revenue, monthly charges,
    monthly charge, monthly fee, monthly price, monthly amount, monthly bill, monthly premium,
    monthly subscription fee, monthly payment, monthly cost, monthly spend, price per month,
  ]
  tenure: [tenure months, tenure days, months on book, account length]
  churned: [
    churn, "churn?", "churned?", is churned, is churn, has churned, churn flag, churn label,
    churn value, churn status, customer churn, exited, attrition, attrition flag, attrited, left,
    has left, cancelled, canceled, is cancelled, is canceled, lost, lapsed,
  ]
  date: [day, rate date, month]
  month: [period, date]
  rate: [exchange rate, fx rate]
  prediction_id: [id]
  model_id: [model]
  created_at: [predicted at, timestamp, date]
  hit: [correct, is correct, is hit]
  lifecycle_status: [status, state]
  # The rest are no columns. These two show how long a plan's interval is.
  current_period_start: [
    current period started at, current term start, subscriptions.current_term_start,
  ]
  price_id: [plan code, plan id, plan.id, subscriptions.plan_id, plan]
  seats: [seat count, licenses, licences]
  # Where no header says who has churned, a yes under one of these says who has not.
  stayed: [retained, is retained, active, is active, customer status, account status,
    subscription status, membership status, member status, status]
  # The customer where the id is unsound.
  email: [
    customer email, email address, billing email, email (billing), buyer email, user email,
    client email, receipt email, billing details email,
  ]

# Too vague to tell which input a file is, and taken only where no other header is found.
vague:
  customer_id: [id]
  occurred_at: [month/year, year/month, month year, year month, month, period, week]
