"""Decides which column is the customer, and which of its ids stand for guests."""

from attrition.drafts.cells import Cells
from attrition.drafts.draft import Draft, quoted, tally
from attrition.drafts.headers import usual_header, vague_header

_GUEST_WORDS = "-1|guest|anonymous|unknown|walk.?in( customer)?"
_TIMES_THE_BUSIEST = 5  # 0 can also be a real id, so its rows must stand out
_MORE_ROWS = 1.05  # an id outlives a change of email, so it wins unless it names clearly fewer rows
_ENOUGH_ROWS = 0.8  # of those that the id names; with fewer, the email would lose too much revenue
_SPLIT_SHARE = 0.25  # of returning buyers; families and firms share an email far less often
_MOST_IDS = 20  # with more, and a fifth of all ids, an email is a placeholder such as none@shop


def settle_customer(draft: Draft, cells: Cells, known_as: str | None) -> None:
    """`known_as` is the header of the id in another input, which activity must match."""
    if "customer_id" not in draft.columns:
        _take_bare_id(draft, cells)
    if not (header := draft.columns.get("customer_id")):
        return
    guests = _guests(draft, cells, header)
    email = usual_header("email", cells.headers)
    if not email or email == header:
        reason = ""
    elif known_as:
        reason = "as in the other file" if usual_header("email", [known_as]) else ""
    else:
        reason = _fault_of_id(draft, cells, f"not {cells.among(header, guests)}", email)
    if email and reason:
        draft.map("customer_id", email, f"Customers are told apart by {quoted(email)}, {reason}.")
    elif guests:
        listed = list(dict.fromkeys([*draft.keys.get("guest_ids", []), *guests]))
        draft.set("guest_ids", listed, f"Guests share an id, and are no customer: {tally(guests)}.")


def _take_bare_id(draft: Draft, cells: Cells) -> None:
    header = vague_header("customer_id", draft.unsettled(cells.headers))
    if not header or draft.layout_name:
        return
    bare, day = cells[header], cells[draft.columns.get("occurred_at")]
    if cells.one(f"select count(distinct ({bare}, {day})) > count(distinct {bare}) from counted")[
        0
    ]:
        reason = f"{quoted(header)} comes back on later dates, so it is taken for the customer."
        draft.map("customer_id", header, reason)


def _guests(draft: Draft, cells: Cells, header: str) -> dict[str | None, int]:
    cell = cells[header]
    is_word = f"regexp_full_match(lower({cell}), '{_GUEST_WORDS}')"
    guests = cells.values(header, is_word)
    if zeros := cells.count(f"{cell} in ('0', '0.0')"):
        others = cells.values(header, f"{cell} not in ('0', '0.0') and not {is_word}")
        stands_out = zeros > _TIMES_THE_BUSIEST * max(others.values(), default=zeros)
        if stands_out or "0" in draft.keys.get("guest_ids", []):
            guests["0"] = zeros
    return guests


def _fault_of_id(draft: Draft, cells: Cells, is_no_guest: str, email_header: str) -> str:
    """Why the email tells customers apart better than the id does, or nothing."""
    header, email = draft.columns["customer_id"], cells[email_header]
    rows = f"""(
        select
            case when {is_no_guest} and {cells[header]} not in ('0', '0.0')
                then {cells[header]} end as id,
            case when {email} like '%@%' then lower({email}) end as email,
            {cells[draft.columns.get("occurred_at")]} as occurred_at
        from counted
    )"""
    with_id, with_email = cells.one(f"select count(id), count(email) from {rows}")
    returning, split, most_ids, all_ids = cells.one(f"""
        select count(*) filter (visits > 1), count(*) filter (ids > 1), max(ids), sum(ids)
        from (
            select count(distinct id) as ids, count(distinct (id, occurred_at)) as visits
            from {rows} where id is not null and email is not null group by email
        )
    """)
    if split and most_ids > max(_MOST_IDS, all_ids / 5):
        return ""
    if with_email > _MORE_ROWS * with_id:
        return f"since {quoted(header)} names nobody on {cells.count() - with_id:,} of the rows"
    if split > _SPLIT_SHARE * returning and with_email >= _ENOUGH_ROWS * with_id:
        return f"since {quoted(header)} changes for {split:,} of the {returning:,} who came back"
    return ""
