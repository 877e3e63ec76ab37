"""Shops file every order without an account under one id, which would pass for a customer."""

import re
from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from attrition.errors import InputError
from attrition.sql_text import literal

_USUAL_IDS = ("0", "-1", "guest", "Guest", "GUEST", "anonymous", "Anonymous", "unknown", "Unknown")
_WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,19}")
_LEAST_ROWS = 20
_LEAST_SHARE = 0.001
_TIMES_THE_BUSIEST = 5  # 0 can also be a real id, so its rows must stand out


def without_guests(
    db: DuckDBPyConnection, customer_id: str, rows: str, guest_ids: list[str] | None
) -> str:
    """SQL for `customer_id` among `rows`, null for guests. With no list, refuses a likely one."""
    is_text = db.sql(f"select {customer_id} from {rows}").types == ["VARCHAR"]

    def is_among(ids: Sequence[str]) -> str:
        listed = list(map(literal, ids) if is_text else filter(_WHOLE_NUMBER.fullmatch, ids))
        return f"{customer_id} in ({', '.join(listed)})" if listed else "false"

    if guest_ids:
        return f"case when not {is_among(guest_ids)} then {customer_id} end"
    if guest_ids is None:
        ids = f"(select {customer_id} as id, {is_among(_USUAL_IDS)} as is_usual from {rows})"
        _refuse_likely_guest(db, ids)
    return customer_id


def _refuse_likely_guest(db: DuckDBPyConnection, ids: str) -> None:
    def busiest(condition: str) -> list[tuple[str, int]]:
        return db.sql(f"""
            select cast(id as varchar), count(*) from {ids} where {condition}
            group by id order by count(*) desc, id limit 1
        """).fetchall()

    for guest, rows in busiest("is_usual"):
        [(all_rows,)] = db.sql(f"select count(*) from {ids}").fetchall()
        is_common = rows >= max(_LEAST_ROWS, _LEAST_SHARE * all_rows)
        others = busiest("not is_usual") if is_common else []
        if others and rows > _TIMES_THE_BUSIEST * others[0][1]:
            raise InputError(
                f"column customer_id has {guest!r} in {rows} rows, and no customer has more than "
                f"{others[0][1]}. If it stands for guests, say `guest_ids: {[guest]}`. "
                "If it is one customer, say `guest_ids: []`."
            )
