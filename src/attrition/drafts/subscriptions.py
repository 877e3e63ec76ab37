"""Tells subscriptions from customers and payments, and decides what their dates and prices are."""

import re
from collections.abc import Sequence

from attrition.drafts.amounts import list_currencies, settle_minor_units
from attrition.drafts.cells import Cells, Export, shared_headers
from attrition.drafts.draft import Draft, quoted
from attrition.drafts.headers import guess_columns, spaced, usual_header, vague_header
from attrition.drafts.intervals import settle_interval
from attrition.drafts.layouts import apply_layout, recognise

_ENDS = {"ended_at", "cancelled_at"}
_BILLED = {"subscription_id", "interval", "renews_at", "trial_ends_at"}
_SIGN_UP = "sign|regist|join"
_ENDED = "cancel|expired|ended|churned|inactive|terminated|closed|unpaid|paused"
_UNDEDUCTED = r"\b(coupons?|discounts?|inclusive tax)\b"
_NONE = r"[0.,]+|false|no|none|\[\]"
_NEARLY_ALL = 0.9  # a few who have ended may keep a price, as when it was set by hand
_CLEARLY_FEWER = 0.75  # where prices are negotiated, either reading has about one for each row
_ENOUGH_TO_LOSE_ONE = 50  # subscriptions; a business with fewer may well have kept them all
_LATEST_PRICE = (
    "This export holds only each subscription's latest price, so it gives today's MRR and no "
    "history of expansion or contraction. The invoices give that."
)
_ONE_PRICE = (
    "Each row has one price from its start to its end. If that is the latest price, this gives "
    "today's MRR and no history of expansion or contraction. The invoices give that."
)


def revise_guess(exports: Sequence[Export], guess: str) -> str:
    """Which input the files are, given that their headers suggest activity or customers."""
    headers = shared_headers(exports)
    columns, as_activity = _guess_columns(headers), guess_columns("activity", headers)
    start, ends = columns.get("started_at"), _ENDS & columns.keys()
    day = as_activity.get("occurred_at")
    is_billed = bool(_BILLED & columns.keys() or ends == _ENDS)
    is_planned = is_billed or "plan" in columns
    if guess == "activity":
        is_sale = not as_activity.keys().isdisjoint({"order_id", "period_start"})
        if is_sale or not ends or not (day is None or (day == start and is_planned)):
            return guess
    if not start:
        return guess
    cells = Cells(exports, columns.values(), None)

    def restarts(column: str) -> bool:
        owner, segment = cells[columns.get(column)], cells[columns.get("segment")]
        query = f"""
            select 1 from counted where {owner} is not null
            group by {owner}, {segment} having count(distinct {cells[start]}) > 1 limit 1
        """
        return bool(cells.rows(query))

    # Payments are created and cancelled too. As subscriptions, each would add to MRR for good.
    may_be_payments = day == start and "revenue" in as_activity
    if may_be_payments and restarts("subscription_id" if is_planned else "customer_id"):
        return "activity"
    is_priced = "amount" in columns or usual_header("monthly_revenue", headers)
    has_terms = (is_billed or (ends and is_priced)) and not re.search(_SIGN_UP, spaced(start))
    return "subscriptions" if guess == "activity" or has_terms or restarts("customer_id") else guess


def _guess_columns(headers: Sequence[str]) -> dict[str, str]:
    columns = guess_columns("subscriptions", headers)
    if bare_id := vague_header("customer_id", headers):
        columns.setdefault("customer_id", bare_id)
    return columns


def settle_subscriptions(draft: Draft, exports: Sequence[Export]) -> None:
    cells = Cells(exports, draft.headers, None)
    if layout := recognise(draft.headers):
        draft.layout_name = layout.name
        apply_layout(layout, draft, cells)
    else:
        draft.columns = _guess_columns(draft.headers)
        _settle_ends(draft, cells)
        _take_plain_price(draft)
    _settle_price(draft, cells)
    _question_survivors(draft, cells)
    _mention_undated_notices(draft, cells)
    if draft.columns.keys() & {"amount", "monthly_revenue"}:
        list_currencies(draft, cells)
    else:
        draft.columns.pop("currency", None)  # which would ask for a rate that nothing needs
        draft.keys.pop("minor_units", None)
    draft.unmap_namesakes()
    if cells.problem:
        draft.reasons["path",] = f"Only the headers were looked at, since {cells.problem}"


def _settle_ends(draft: Draft, cells: Cells) -> None:
    for column in sorted(_ENDS & draft.columns.keys()):
        if cells.holds_flags(header := draft.columns[column]):
            draft.unmap(column, f"{quoted(header)} holds a yes or no, and not a date.")
    notice, end = draft.columns.get("cancelled_at"), draft.columns.get("ended_at")
    if notice and end:
        draft.map("ended_at", end, f"A subscription ends, or will end, on {quoted(end)}.")
        draft.map("cancelled_at", notice, f"Notice was given on {quoted(notice)}.")
    elif notice and "renews_at" not in draft.columns:
        del draft.columns["cancelled_at"]
        reason = f"{quoted(notice)} is taken for the last day. If it is the day of notice, "
        draft.map("ended_at", notice, f"{reason}map it as cancelled_at.")


def _take_plain_price(draft: Draft) -> None:
    monthly = draft.columns.pop("monthly_revenue", None)
    if monthly and not draft.columns.keys() >= {"amount", "interval"}:
        draft.columns["amount"] = monthly
    if seats := usual_header("seats", draft.headers):
        draft.columns.setdefault("quantity", seats)
    settle_minor_units(draft)


def _settle_price(draft: Draft, cells: Cells) -> None:
    header = draft.columns.get("amount")
    if not header:
        reason = "No column was found with a price, so subscribers are counted and MRR is not."
        draft.unmap("amount", f"{reason} The invoices give MRR.")
        return
    if _is_wiped_at_end(draft, cells):
        draft.unmap(
            "amount",
            f"{quoted(header)} is 0 or empty once a subscription has ended, which would hide every "
            "loss. So subscribers are counted and MRR is not. The invoices give MRR.",
        )
        return
    draft.reasons["path",] = _LATEST_PRICE if draft.layout_name else _ONE_PRICE
    if usual_header("monthly_revenue", [header]):
        del draft.columns["amount"]
        draft.columns.pop("quantity", None)
        reason = f"{quoted(header)} is what a subscription is worth a month."
        draft.map("monthly_revenue", header, reason)
        return
    _settle_quantity(draft, cells, header)
    settle_interval(draft, cells)
    for other in draft.unsettled(cells.headers):
        is_none = f"regexp_full_match(lower({cells[other]}), '{_NONE}')"
        is_given = f"{cells.is_filled(other)} and not {is_none}"
        if re.search(_UNDEDUCTED, spaced(other)) and (rows := cells.count(is_given)):
            said = draft.reasons.get(("columns", "amount"), "")
            reason = f"{quoted(other)} is filled in on {rows:,} of the rows, and is not taken off."
            draft.map("amount", header, f"{said} {reason}".strip())


def _has_ended(draft: Draft, cells: Cells) -> str:
    """SQL for whether a row shows an end or a notice."""
    status = f"coalesce(lower({cells[draft.columns.get('status')]}), '')"
    dated = (cells.is_filled(draft.columns.get(column)) for column in sorted(_ENDS))
    return f"({' or '.join(dated)} or regexp_matches({status}, '{_ENDED}'))"


def _is_wiped_at_end(draft: Draft, cells: Cells) -> bool:
    """Those who only gave notice still have their price, and free trials that ended had none."""
    is_free = f"coalesce(number({cells[draft.columns['amount']]}), 0) = 0"
    start, end, trial_end = cells.days(
        *(draft.columns.get(column) for column in ("started_at", "ended_at", "trial_ends_at"))
    )
    ended, ended_free, others, others_free = cells.one(f"""
        select
            count(*) filter (is_over), count(*) filter (is_over and is_free),
            count(*) filter (not is_over), count(*) filter (not is_over and is_free)
        from (
            select is_free, coalesce(ends <= max(starts) over (), false) as is_over
            from (
                select {is_free} as is_free, {start} as starts, {end} as ends, {trial_end} as trial
                from counted
            )
            where not coalesce(ends <= trial, false)
        )
    """)
    return bool(ended_free > _NEARLY_ALL * ended and others_free < others / 2)


def _settle_quantity(draft: Draft, cells: Cells, header: str) -> None:
    """A unit's price is the same for all on a plan, so the reading with fewer prices is right."""
    if not (counted_by := draft.columns.get("quantity")):
        return
    amount, quantity = f"number({cells[header]})", f"number({cells[counted_by]})"
    plan = cells[draft.columns.get("plan")]
    several, as_unit, as_total = cells.one(f"""
        select
            count(*) filter ({quantity} > 1),
            count(distinct ({plan}, {amount})),
            count(distinct ({plan}, round({amount} / {quantity}, 2)))
        from counted where {quantity} > 0
    """)
    is_named_unit = re.search(r"\b(unit|per)\b", spaced(header))
    is_named_total = re.search(r"total|^subscriptions plan amount", spaced(header)) or (
        spaced(header) == "plan amount" and spaced(counted_by) == "plan quantity"  # Chargebee's
    )
    if is_named_total or (as_total < _CLEARLY_FEWER * as_unit and not is_named_unit):
        draft.unmap("quantity", f"{quoted(header)} is already the total for {quoted(counted_by)}.")
        return
    draft.map("quantity", counted_by, f"The price is multiplied by {quoted(counted_by)}.")
    if several and not (is_named_unit or draft.layout_name or as_unit < _CLEARLY_FEWER * as_total):
        draft.questions.append(
            f"{quoted(header)} is taken for the price of one unit. If it is the total for "
            f"{quoted(counted_by)}, write `quantity: null`."
        )


def _mention_undated_notices(draft: Draft, cells: Cells) -> None:
    is_leaving = f"regexp_matches(lower({cells[draft.columns.get('status')]}), '^non.?renewing')"
    is_dated = cells.is_filled(draft.columns.get("cancelled_at"))
    if rows := cells.count(f"{is_leaving} and not {is_dated}"):
        draft.reasons["columns", "status"] = (
            f"The day of notice is missing for {rows:,} that will not renew, so they count as "
            "ordinary subscribers until they end."
        )


def _question_survivors(draft: Draft, cells: Cells) -> None:
    if (rows := cells.count()) >= _ENOUGH_TO_LOSE_ONE and not cells.count(_has_ended(draft, cells)):
        draft.questions.append(
            f"None of the {rows:,} subscriptions is seen to have ended, so retention would be "
            "100%. If the export was filtered to active ones, export them all."
        )
