"""Shops file every order without an account under one id, which would pass for a customer."""

import re
from collections.abc import Callable, Sequence
from typing import Any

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
    ids = f"(select {customer_id} as customer_id from {rows})"
    is_text = db.sql(f"from {ids}").types == ["VARCHAR"]
    if guest_ids is None:
        refuse_likely_guest(lambda sql: db.sql(sql).fetchall(), ids, is_text=is_text)
    if not guest_ids:
        return customer_id
    return f"case when not {_is_among(customer_id, guest_ids, is_text)} then {customer_id} end"


def refuse_likely_guest(
    fetch: Callable[[str], Sequence[Sequence[Any]]], rows: str, *, is_text: bool = True
) -> None:
    """`fetch` runs SQL on either engine, where `rows` has the column customer_id."""
    is_usual = _is_among("customer_id", _USUAL_IDS, is_text)

    def busiest(condition: str) -> Sequence[Sequence[Any]]:
        return fetch(f"""
            select cast(customer_id as string) as id, count(*) as n from {rows} where {condition}
            group by customer_id order by n desc, id limit 1
        """)

    for guest, count in busiest(is_usual):
        [(all_rows,)] = fetch(f"select count(*) from {rows}")
        is_common = count >= max(_LEAST_ROWS, _LEAST_SHARE * all_rows)
        others = busiest(f"not {is_usual}") if is_common else []
        if others and count > _TIMES_THE_BUSIEST * others[0][1]:
            raise InputError(
                f"column customer_id has {guest!r} in {count} rows, and no customer has more than "
                f"{others[0][1]}. If it stands for guests, say `guest_ids: {[guest]}`. "
                "If it is one customer, say `guest_ids: []`."
            )


def _is_among(customer_id: str, ids: Sequence[str], is_text: bool) -> str:
    listed = list(map(literal, ids) if is_text else filter(_WHOLE_NUMBER.fullmatch, ids))
    return f"{customer_id} in ({', '.join(listed)})" if listed else "false"
