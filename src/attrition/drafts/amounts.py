"""Decides what the amounts are in, and whether each is a row's or a whole order's."""

import re

from attrition.drafts.cells import Cells
from attrition.drafts.draft import Draft, quoted
from attrition.drafts.headers import usual_header
from attrition.drafts.refunds import signed_amount
from attrition.telling_columns import fault_of, is_order_header, is_telling_header, words

_NEARLY_ALL = 0.9  # a few orders in any export have been edited, or are odd


def settle_minor_units(draft: Draft) -> None:
    if words(draft.amount_header).endswith("cents"):
        draft.set("minor_units", True, f"{quoted(draft.amount_header)} is in cents.")


def list_currencies(draft: Draft, cells: Cells) -> None:
    if header := draft.columns.get("currency"):
        draft.currencies = list(dict.fromkeys(v.upper() for v in cells.values(header) if v))


def settle_currency(draft: Draft, cells: Cells) -> None:
    revenue = draft.columns.get("revenue") or draft.columns.get("unit_price")
    unread = draft.unsettled(cells.headers)
    holders = [h for h in unread if _holds_currencies(cells, h)]
    if revenue and "converted" in words(revenue):
        fitting = [header for header in holders if "converted" in words(header)]
    elif revenue and fault_of("", words(revenue).split()[-1]) != "currencies":
        fitting = holders
    else:
        fitting = []  # there is no amount, or its header names the currency
    if fitting and "currency" not in draft.columns:
        header = usual_header("currency", fitting) or fitting[0]
        draft.map("currency", header, f"Each amount is in the currency under {quoted(header)}.")
    list_currencies(draft, cells)
    if "currency" not in draft.columns:
        for header in holders:
            draft.ignore(header, f"No amount that is read is in {quoted(header)}.")


def _holds_currencies(cells: Cells, header: str) -> bool:
    if "currencies" not in cells.faults(header).values():
        return False
    # A product can be called "CAD", but then the other cells are no currency codes.
    is_other = f"not regexp_full_match({cells[header]}, '[A-Za-z]{{3}}')"
    return is_telling_header(header) or not cells.count(is_other)


def settle_repeated_totals(draft: Draft, cells: Cells) -> None:
    order = draft.columns.get("order_id") or next(filter(is_order_header, cells.headers), None)
    revenue = draft.columns.get("revenue")
    if not (order and revenue):
        return
    amount = signed_amount(draft, cells)
    quantity, price = (cells[usual_header(n, cells.headers)] for n in ("quantity", "unit_price"))
    several, repeated, priced, dated_apart, list_priced = cells.one(f"""
        with orders as (
            select
                count(*) as lines,
                min({amount}) = max({amount}) as is_repeated,
                max({amount}) as amount,
                bool_and(abs(coalesce(number({quantity}), 1) * number({price}) - {amount}) < 0.01)
                    as is_priced,
                count(distinct {cells[draft.columns.get("occurred_at")]}) as times
            from counted where {cells[order]} is not null and coalesce({amount}, 1) > 0
            group by {cells[order]}
        )
        select
            count(*),
            count(*) filter (is_repeated),
            count(*) filter (is_priced),
            count(*) filter (times > 1),
            count(*) filter (amount in (select amount from orders where lines = 1))
        from orders where lines > 1
    """)
    if not repeated or repeated < _NEARLY_ALL * several:
        return
    is_named_total = re.search("total|order|invoice", words(revenue))
    if re.search("line|item", words(revenue)) or max(priced, dated_apart) >= _NEARLY_ALL * several:
        reason = (
            f"The rows of an order have equal amounts, but {quoted(revenue)} is each row's own."
        )
        draft.set("revenue_per", "row", reason)
    elif is_named_total or (several > 1 and list_priced < _NEARLY_ALL * several):
        draft.columns["order_id"] = order
        reason = (
            f"{quoted(revenue)} is the whole order's, so it counts once however many its lines."
        )
        draft.set("revenue_per", "order", reason)
    else:
        draft.questions.append(
            f"{quoted(revenue)} is the same on every line of an order. Add `revenue_per: order` if "
            "it is the order's total, or `revenue_per: row` if it is each line's price."
        )
