"""Shops file every order without an account under one id, which would pass for a customer."""

from duckdb import DuckDBPyConnection

from attrition.errors import InputError
from attrition.sql_text import literal

_USUAL_IDS = str(
    ("0", "-1", "guest", "Guest", "GUEST", "anonymous", "Anonymous", "unknown", "Unknown")
)
_LEAST_ROWS = 20
_LEAST_SHARE = 0.001
_TIMES_THE_BUSIEST = 5  # 0 can also be a real id, so its rows must stand out


def without_guests(
    db: DuckDBPyConnection, customer_id: str, rows: str, guest_ids: list[str] | None
) -> str:
    """SQL for `customer_id` among `rows`, null for guests. With no list, refuses a likely one."""
    if guest_ids:
        listed = ", ".join(map(literal, guest_ids))
        return f"case when {customer_id} not in ({listed}) then {customer_id} end"
    if guest_ids is None:
        _refuse_likely_guest(db, f"(select {customer_id} as id from {rows})")
    return customer_id


def _refuse_likely_guest(db: DuckDBPyConnection, ids: str) -> None:
    def busiest(condition: str) -> list[tuple[str, int]]:
        return db.sql(f"""
            select id, count(*) from {ids} where {condition}
            group by id order by count(*) desc, id limit 1
        """).fetchall()

    for guest, rows in busiest(f"id in {_USUAL_IDS}"):
        [(all_rows,)] = db.sql(f"select count(*) from {ids}").fetchall()
        is_common = rows >= max(_LEAST_ROWS, _LEAST_SHARE * all_rows)
        others = busiest(f"id not in {_USUAL_IDS}") if is_common else []
        if others and rows > _TIMES_THE_BUSIEST * others[0][1]:
            raise InputError(
                f"column customer_id has {guest!r} in {rows} rows, and no customer has more than "
                f"{others[0][1]}. If it stands for guests, say `guest_ids: {[guest]}`. "
                "If it is one customer, say `guest_ids: []`."
            )
