"""Reads numbers as shops and spreadsheets write them. The whole column sets the decimal mark."""

from collections.abc import Sequence
from itertools import combinations

from duckdb import DuckDBPyConnection

from attrition.inputs.values.spellings import AmbiguousColumnError, example
from attrition.sql_text import literal

# Exact sums do not depend on the order in which threads add them.
DECIMAL = "decimal(28, 8)"

_CURRENCY = (
    r"[A-Z]{0,3}\p{Sc}|kr\.?|zł|Kč|Rs\.?|"
    "USD|EUR|GBP|JPY|CNY|CHF|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|INR|BRL|MXN|ZAR|SGD|HKD|KRW|TRY"
)
_CODES = {"$": "USD CAD AUD NZD MXN SGD HKD", "US$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY CNY"}
# Sign, currency, sign, digits, percent, currency, sign; brackets count as a sign.
_SHAPE = (
    rf"^([-+(]?) *({_CURRENCY})? *([-+(]?) *([0-9.,](?:[0-9.,'' ]*[0-9.,])?(?:[eE][-+]?[0-9]+)?)"
    rf" *(%?) *(\)?) *({_CURRENCY})? *([-)]?)$"
)


def _reading(point: str, grouping: str) -> str:
    """SQL for the digits as a plain number, or null if they break this convention."""
    group = f"[{grouping}'' ]"
    whole = rf"([0-9]*|[1-9][0-9]{{0,2}}({group}[0-9]{{2,3}})*{group}[0-9]{{3}})"
    return f"""case when regexp_full_match(digits, '{whole}([{point}][0-9]*)?([eE][-+]?[0-9]+)?')
        then replace(regexp_replace(digits, '{group}', '', 'g'), '{point}', '.') end"""


def _split_numbers(db: DuckDBPyConnection) -> None:
    """Make the table `numbers`: each text's sign and currency, and both readings of its digits."""
    db.execute(f"""
        create or replace temp table numbers as
        with shaped as (
            select text, unnest(regexp_extract(
                translate(text, '\u2212\u2013\u00a0\u202f\u2019', '--  ''')
                    .regexp_replace('^''', '')  -- keeps a spreadsheet from seeing a formula
                    .regexp_replace('([0-9])[.,]-+( *[^0-9]*)$', '\\1\\2'),  -- 12,- is twelve
                '{_SHAPE}',
                ['lead', 'prefix', 'inner_sign', 'digits', 'percent', 'bracket', 'suffix', 'tail']
            )) from spellings
        )
        select
            text,
            nullif(prefix || suffix, '') as currency,
            percent != '' as is_percent,
            case
                when lead || inner_sign || bracket || tail in ('', '+') then ''
                when lead || inner_sign || bracket || tail in ('-', '()') then '-'
            end as sign,
            {_reading(".", ",")} as with_point,
            {_reading(",", ".")} as with_comma
        from shaped
    """)


def _choose_reading(db: DuckDBPyConnection, decimal: str | None) -> str:
    if decimal:
        return "with_point" if decimal == "." else "with_comma"
    only_point = example(db, "numbers", "with_point is not null and with_comma is null")
    only_comma = example(db, "numbers", "with_comma is not null and with_point is null")
    if only_point and only_comma:
        raise AmbiguousColumnError(
            f"mixes decimal points ({only_point!r}) and decimal commas ({only_comma!r}). "
            "Write them all one way; the `decimal` key says which."
        )
    if not (only_point or only_comma) and (
        either := example(db, "numbers", "with_point != with_comma")
    ):
        raise AmbiguousColumnError(
            f"has {either!r}, where the mark could start the decimals or group the thousands. "
            "Give the decimal mark with `decimal: '.'` or `decimal: ','`."
        )
    return "with_comma" if only_comma else "with_point"


def _refuse_mixed_currencies(db: DuckDBPyConnection) -> None:
    marks = db.sql("""
        select currency, min(text) from numbers where currency is not null group by 1 order by 1
    """).fetchall()
    for (mark, text), (other_mark, other_text) in combinations(marks, 2):
        if not set(_CODES.get(mark, mark).split()) & set(
            _CODES.get(other_mark, other_mark).split()
        ):
            raise AmbiguousColumnError(
                f"mixes currencies ({text!r} and {other_text!r}). Convert them to one."
            )


def parse_numbers(db: DuckDBPyConnection, decimal: str | None, *, allow_percent: bool) -> str:
    _split_numbers(db)
    _refuse_mixed_currencies(db)
    number = f"try_cast(sign || {_choose_reading(db, decimal)} as {DECIMAL})"
    percent = f"cast({number} * 0.01 as {DECIMAL})" if allow_percent else "null"
    return f"""
        select text, case
            when regexp_full_match(text, '({_CURRENCY})? *- *({_CURRENCY})?') then 0  -- accounting
            when is_percent then {percent}
            else {number}
        end as parsed from numbers
    """


def parse_attributes(db: DuckDBPyConnection, decimal: str | None, gaps: Sequence[str]) -> str:
    """Leave a column of labels alone; respell a column of numbers, its `gaps` as empty text."""
    _split_numbers(db)
    is_gap = f"text in ({', '.join(map(literal, gaps))})"
    is_number = "coalesce(with_point, with_comma, '') != '' and sign is not null"
    if example(db, "numbers", f"not ({is_number}) and not {is_gap}"):
        return "select text, nfc_normalize(text) as parsed from spellings"
    number = f"sign || {_choose_reading(db, decimal)}"
    return f"select text, if({is_gap}, '', {number}) as parsed from numbers"
