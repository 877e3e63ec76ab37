"""Decides whether a file of invoices says what time each one pays for."""

from attrition.drafts.draft import Draft
from attrition.inputs.columns import comparable

_PERIOD = ("period_start", "period_end")
_STRIPE_INVOICE_FIELDS = {
    "billingreason",
    "hostedinvoiceurl",
    "nextpaymentattempt",
    "periodend(utc)",
}


def settle_periods(draft: Draft) -> None:
    found = [column for column in _PERIOD if column in draft.columns]
    is_own = any(comparable(draft.columns[column]).startswith("period") for column in found)
    if is_own and not _STRIPE_INVOICE_FIELDS.isdisjoint(map(comparable, draft.headers)):
        reason = "Stripe gives an invoice the period before the one that it pays for."
    elif len(found) == 1:
        reason = "A period needs both its start and its end."
    else:
        if found:
            draft.columns.setdefault("occurred_at", draft.columns["period_start"])
        return
    for column in found:
        draft.unmap(column, reason if column == found[0] else "")
