"""Reads a ledger, or an export of one, back to the text that was hashed."""

from collections.abc import Callable

import pyarrow as pa
import pyarrow.compute as pc

from attrition.errors import InputError
from attrition.inputs.formats.sources import Positions, Source
from attrition.ledger.exports import ESCAPED_COLUMN
from attrition.ledger.format import FORMAT, FORMAT_COLUMN, check_format


def take_stored_text(source: Source, match: Callable[[], Positions]) -> pa.Table:
    """The ledger's rows from any source, with its version checked and any escapes removed."""
    markers = {
        name: position
        for position, header in enumerate(source.headers)
        if (name := header.lower()) in (FORMAT_COLUMN, ESCAPED_COLUMN)
    }
    try:
        positions = match()
    except InputError:
        if FORMAT_COLUMN in markers:  # a newer format is the likelier cause, and the useful one
            _check_versions(source.take(markers), source.name)
        raise
    table = source.take(positions | markers)
    if FORMAT_COLUMN in markers:
        _check_versions(table, source.name)
    columns = {name: table[name] for name in (*positions, "source_row")}
    if ESCAPED_COLUMN in markers:
        is_escaped = pc.equal(pc.utf8_lower(table[ESCAPED_COLUMN].cast(pa.string())), "true")
        for name, cells in columns.items():
            if cells.type in (pa.string(), pa.large_string()):
                has_escape = pc.and_(is_escaped, pc.starts_with(cells, "'")).fill_null(False)
                columns[name] = pc.if_else(has_escape, pc.utf8_slice_codeunits(cells, 1), cells)
    return pa.table(columns)


def _check_versions(table: pa.Table, name: str) -> None:
    for version in table[FORMAT_COLUMN].unique().to_pylist():
        check_format(version, FORMAT, f"the ledger in {name}")
