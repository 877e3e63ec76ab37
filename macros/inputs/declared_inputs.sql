{#
    Every input, as YAML that Jinja and Python both read. Input `x` is the variable `attrition_x`.

    turns_on  The domains that are built when the input is given. With none, the input only adds
              to another, and Settings must refuse it alone.
    demo      Its keys on the demo.
    extras    The key under which users list columns of their own, and the kind of those.
    columns   Each has a `kind` (see attrition.inputs.columns.Kind), and may be
                required  the header must be there;
                filled    no row may leave it empty;
                if_named  read only if `columns` names it, since its header alone could mean two things;
                key       a second reading of the column of that name.
#}
{% macro declared_inputs() %}
activity:
  summary: "Orders or events: customer_id, occurred_at, revenue."
  turns_on: [periods, cohorts, forecast, churn]
  demo: {ref: demo_activity, signals: [sessions, support_tickets, discount]}
  extras: {key: signals, kind: signal}
  columns:
    customer_id: {kind: id, required: true}
    occurred_at: {kind: time, required: true, filled: true}
    revenue: {kind: amount}
    quantity: {kind: amount}
    unit_price: {kind: amount}
    order_id: {kind: id}
    event_id: {kind: id}
    segment: {kind: label}
    currency: {kind: label}
    refunded: {kind: refund}
    refunded_at: {kind: time}
    refunded_to: {kind: id}
    discount: {kind: amount, if_named: true}
    tax: {kind: amount, if_named: true}
    period_start: {kind: time}
    period_end: {kind: time}
    plan: {kind: label}
    subscription_id: {kind: id}

subscriptions:
  summary: "Subscriptions: customer_id, started_at, ended_at, amount, interval."
  turns_on: [periods, cohorts, forecast, churn]
  demo: {ref: demo_subscriptions}
  columns:
    customer_id: {kind: id, required: true}
    started_at: {kind: time, required: true, filled: true}
    subscription_id: {kind: id}
    ended_at: {kind: time}
    cancelled_at: {kind: time}
    trial_ends_at: {kind: time}
    renews_at: {kind: time}
    amount: {kind: amount}
    quantity: {kind: amount}
    monthly_revenue: {kind: amount}
    interval: {kind: label}
    interval_count: {kind: integer}
    currency: {kind: label}
    plan: {kind: label}
    status: {kind: label}
    churn_reason: {kind: label}
    segment: {kind: label}

customers:
  summary: "Customers: customer_id, signed_up_at, churned_at."
  turns_on: [periods, churn]
  demo: {ref: demo_customers, attributes: [channel, seats]}
  extras: {key: attributes, kind: attribute}
  columns:
    customer_id: {kind: id, required: true}
    signed_up_at: {kind: time}
    churned_at: {kind: time}
    churn_reason: {kind: label}
    segment: {kind: label}
    tenure: {kind: amount}
    churned: {kind: flag}
    monthly_revenue: {kind: amount}

exchange_rates:
  summary: "Dated exchange rates: date, currency, rate."
  turns_on: []
  columns:
    date: {kind: time, required: true, filled: true}
    currency: {kind: label, required: true, filled: true}
    rate: {kind: rate, required: true}

earlier_totals:
  summary: "The company's revenue before the activity begins: month, revenue."
  turns_on: []
  columns:
    month: {kind: period, required: true, filled: true}
    revenue: {kind: amount, required: true}

acquisition_cost:
  summary: "What one new customer costs, or a file of spend: period, channel, spend."
  turns_on: []
  columns:
    period: {kind: period, required: true, filled: true}
    period_grain: {kind: grain, required: true, key: period}
    spend: {kind: amount, required: true, filled: true}
    channel: {kind: label}
    segment: {kind: label}

cohorts:
  summary: "A ready-made triangle: cohort, age, metric, value."
  turns_on: [periods, triangle, forecast]
  columns:
    cohort: {kind: period, required: true, filled: true}
    cohort_grain: {kind: grain, required: true, key: cohort}
    cohort_label: {kind: label, required: true, key: cohort}
    age: {kind: integer, required: true, filled: true}
    metric: {kind: label, filled: true}
    value: {kind: signal, required: true}
    segment: {kind: label}

predictions:
  summary: "Graded predictions: prediction_id, model_id, created_at, hit."
  turns_on: [audit, ledger]
  demo: {ref: demo_predictions}
  columns:
    prediction_id: {kind: id, required: true, filled: true}
    model_id: {kind: id, required: true}
    created_at: {kind: time, required: true, filled: true}
    hit: {kind: score, required: true}
    settled: {kind: flag}
    settled_at: {kind: time}

models:
  summary: "Models: model_id, lifecycle_status."
  turns_on: [ledger]
  demo: {ref: demo_models}
  columns:
    model_id: {kind: id, required: true, filled: true}
    lifecycle_status: {kind: state, required: true, filled: true}
    parent_id: {kind: id}
    archived_at: {kind: time}
    reactivated_at: {kind: time}

ledger:
  summary: The retirement ledger.
  turns_on: []
  demo: {ref: demo_ledger}
  columns:
    id: {kind: integer, required: true, filled: true}
    model_id: {kind: id, required: true, filled: true}
    from_state: {kind: verbatim, required: true}
    to_state: {kind: verbatim, required: true}
    reason: {kind: verbatim, required: true}
    evidence: {kind: verbatim, required: true}
    at: {kind: verbatim, required: true}
    model_id_text: {kind: verbatim, required: true, key: model_id}
    prev_hash: {kind: verbatim, required: true}
    entry_hash: {kind: verbatim, required: true}
    from_status: {kind: state, required: true, key: from_state}
    to_status: {kind: state, required: true, key: to_state}
    recorded_at: {kind: time, required: true, filled: true, key: at}
{% endmacro %}
