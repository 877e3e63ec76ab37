"""For each kind of column: its type, what counts as empty, and how its values are read."""

from collections.abc import Callable
from dataclasses import dataclass

import pyarrow as pa
from duckdb import DuckDBPyConnection

from attrition.inputs.columns import Column, Kind
from attrition.inputs.values.numbers import DECIMAL, parse_attributes, parse_numbers
from attrition.inputs.values.periods import parse_grains, parse_periods
from attrition.inputs.values.times import clock_time, local_time, parse_times
from attrition.settings.input_keys import ANY_OTHER, InputConfig
from attrition.spelling import (
    ALL_NULLS,
    DATABASE_NULLS,
    PADDING,
    PROGRAM_NULLS,
    spell_id,
    spell_label,
    spell_state,
)
from attrition.sql_text import literal

# Most ids are spelled as they are written, and there may be as many as there are rows.
PLAIN_ID = r"[\w#-]*\d[\w-]*|[A-Za-z][ -~]{3,}[!-~]|[\w.+-]+@[\w.-]+"
TRUE = ("true", "t", "yes", "y", "on", "1", "1.0", "wahr", "ja", "vrai", "oui")
FALSE = ("false", "f", "no", "n", "off", "0", "0.0", "falsch", "nein", "faux", "non")
_FLAG = f"case when lower(text) in {TRUE} then true when lower(text) in {FALSE} then false end"


@dataclass(frozen=True)
class Form:
    sql_type: str
    nulls: tuple[str, ...]
    complaint: str = ""  # completes "which is ..." for a value that does not parse


_NOT_A_NUMBER = "not a number. Write it like 1234.50, or leave it empty."
FORMS = {
    Kind.ID: Form(
        "varchar",
        ALL_NULLS,
        "an id whose digits a spreadsheet has rounded away. Export the column again as text.",
    ),
    Kind.LABEL: Form("varchar", DATABASE_NULLS),
    Kind.STATE: Form("varchar", DATABASE_NULLS),
    Kind.VERBATIM: Form("varchar", ()),
    Kind.ATTRIBUTE: Form("varchar", DATABASE_NULLS, _NOT_A_NUMBER),
    Kind.TIME: Form(
        "timestamp",
        (*ALL_NULLS, "0000-00-00", "0000-00-00 00:00:00"),  # MySQL's empty date
        "not a date. Write it like 2024-01-31 or 2024-01-31 09:30:00.",
    ),
    Kind.PERIOD: Form(
        "date",
        DATABASE_NULLS,
        "not a period. Write it like 2024-01-01, 2024-W05, 2024-01, 2024-Q1 or 2024.",
    ),
    Kind.GRAIN: Form("varchar", DATABASE_NULLS),
    Kind.AMOUNT: Form(DECIMAL, PROGRAM_NULLS, _NOT_A_NUMBER),
    Kind.REFUND: Form(
        DECIMAL,
        (*ALL_NULLS, "false", "False", "FALSE", "no", "No", "NO", "f", "N"),
        "not an amount. Map `refunded` to the column of refunded amounts or, to leave out whole "
        "rows, name this column under `keep`, as in `keep: {refunded: [false]}`.",
    ),
    Kind.RATE: Form(DECIMAL, ALL_NULLS, _NOT_A_NUMBER),
    Kind.SIGNAL: Form(DECIMAL, PROGRAM_NULLS, _NOT_A_NUMBER),
    Kind.INTEGER: Form("bigint", PROGRAM_NULLS, "not a whole number. Write it like 12."),
    Kind.FLAG: Form("boolean", ALL_NULLS, "neither true nor false. Write true or false."),
    Kind.SCORE: Form(
        "double", ALL_NULLS, "not a grade. Write true, false or a number from 0 to 1."
    ),
}


def as_written(cell: str, cell_type: pa.DataType) -> str:
    """SQL for a cell as text, just as it is."""
    if pa.types.is_floating(cell_type):
        return f"case when not isnan({cell}) then cast({cell} as varchar) end"
    return f"cast({f'to_json({cell})' if pa.types.is_nested(cell_type) else cell} as varchar)"


def trimmed(kind: Kind, written: str) -> str:
    """SQL for that text without its padding, null where it is empty."""
    if kind is Kind.VERBATIM:
        return written
    text = f"trim({written}, {literal(PADDING)})"
    return f"case when {text} not in ({', '.join(map(literal, FORMS[kind].nulls))}) then {text} end"


def as_typed(
    kind: Kind, cell: str, cell_type: pa.DataType, config: InputConfig, timezone: str
) -> str | None:
    """SQL for a cell whose stored type settles its meaning, or None if it must be read as text."""
    types = pa.types
    if kind is Kind.VERBATIM:
        return as_written(cell, cell_type)
    if kind in (Kind.ID, Kind.LABEL) and types.is_integer(cell_type):
        return cell
    if kind is Kind.ID and (types.is_string(cell_type) or types.is_large_string(cell_type)):
        text = as_written(cell, cell_type)  # to Arrow, a UUID is a string too
        return f"case when regexp_full_match({text}, '{PLAIN_ID}') then {text} end"
    if kind is Kind.INTEGER and types.is_integer(cell_type):
        return f"try_cast({cell} as bigint)"
    if kind is Kind.TIME and types.is_date(cell_type):
        return f"cast({cell} as timestamp)"
    if kind is Kind.TIME and types.is_timestamp(cell_type):
        if cell_type.tz:
            return local_time(cell, timezone)
        return clock_time(f"cast({cell} as timestamp)", config, timezone)
    is_number = types.is_integer(cell_type) or types.is_decimal(cell_type)
    if FORMS[kind].sql_type == DECIMAL and (is_number or types.is_float64(cell_type)):
        return f"try_cast({cell} as {DECIMAL})"
    if FORMS[kind].sql_type == DECIMAL and types.is_floating(cell_type):
        return f"try_cast(cast({cell} as varchar) as {DECIMAL})"  # 9.99, not 9.98999977
    if kind in (Kind.FLAG, Kind.SCORE) and types.is_boolean(cell_type):
        return cell
    if kind is Kind.SCORE and (is_number or types.is_float64(cell_type)):
        return f"case when {cell} between 0 and 1 then {cell} end"
    if kind is Kind.ATTRIBUTE and (is_number or types.is_floating(cell_type)):
        return as_written(cell, cell_type)
    return None


def parse_spellings(
    kind: Kind, db: DuckDBPyConnection, config: InputConfig, timezone: str, has_currency: bool
) -> str:
    """The query that reads the table `spellings` as this kind."""
    if kind in SPELLERS:
        texts = db.sql("select text from spellings").to_arrow_table()
        parsed = pa.array(map(SPELLERS[kind], texts["text"].to_pylist()), pa.string())
        db.register("respelled", texts.append_column("parsed", parsed))
        return "from respelled"
    match kind:
        case Kind.TIME:
            return parse_times(db, config, timezone)
        case Kind.PERIOD:
            return parse_periods(db, config, timezone)
        case Kind.GRAIN:
            return parse_grains(db)
        case Kind.AMOUNT | Kind.REFUND | Kind.RATE:
            return parse_numbers(db, config.decimal, allow_percent=False, allow_mixed=has_currency)
        case Kind.SIGNAL:
            numbers = parse_numbers(db, config.decimal, allow_percent=True)
            return f"select text, coalesce(parsed, cast({_FLAG} as int)) as parsed from ({numbers})"
        case Kind.ATTRIBUTE:
            return parse_attributes(db, config.decimal, ALL_NULLS)
    return f"select text, {_ROW_RULES[kind]} as parsed from spellings"


def parse_meanings(column: Column) -> str:
    """The query that reads `spellings` by the user's meanings. A label with none stays as it is."""
    cases = " ".join(
        f"when lower({literal(text.strip(PADDING))}) then {literal(str(meaning))}"
        for text, meaning in column.meanings
    )
    # A flag may be meant the other way round, so an unlisted "yes" cannot be taken at its word.
    other = "null" if column.kind is Kind.FLAG else "text"
    if ANY_OTHER in (meanings := dict(column.meanings)):
        other = literal(str(meanings[ANY_OTHER]))
    meant = f"cast(case lower(text) {cases} else {other} end as {FORMS[column.kind].sql_type})"
    return f"select text, {meant} as parsed from spellings"


SPELLERS: dict[Kind, Callable[[str], str | None]] = {
    Kind.ID: spell_id,
    Kind.LABEL: spell_label,
    Kind.STATE: spell_state,
}
_ROW_RULES = {
    Kind.VERBATIM: "text",
    Kind.INTEGER: r"try_cast(regexp_extract(text, '^(-?\d+)(\.0+)?$', 1) as bigint)",
    Kind.FLAG: _FLAG,
    Kind.SCORE: f"""coalesce(cast({_FLAG} as double), case
        when try_cast(replace(text, ',', '.') as double) between 0 and 1
        then cast(replace(text, ',', '.') as double) end)""",
}
