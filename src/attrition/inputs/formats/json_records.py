"""Records from JSON Lines, or from one JSON array of objects."""

import json
from typing import Any

import pyarrow as pa

from attrition.errors import InputError
from attrition.inputs.formats.sources import Positions, Source, cell_text, text_table


def open_json(name: str, text: str) -> Source:
    records = _records(name, text)
    headers = list({key: None for _, record in records for key in record})

    def take(positions: Positions) -> pa.Table:
        keys = [headers[position] for position in positions.values()]
        rows = (
            (number, [cell_text(record.get(key)) for key in keys]) for number, record in records
        )
        return text_table(rows, {column: i for i, column in enumerate(positions)})

    return Source(name, headers, take)


def _records(name: str, text: str) -> list[tuple[int, dict[str, Any]]]:
    number = 1
    try:
        if text.lstrip().startswith("["):
            records = list(enumerate(json.loads(text), start=1))
        else:
            records = []
            for number, line in enumerate(text.split("\n"), start=1):
                if line.strip():
                    records.append((number, json.loads(line)))
    except json.JSONDecodeError as error:
        raise InputError(
            f"line {number + error.lineno - 1} of {name} is not JSON ({error.msg}). "
            "Write one object on each line, or one array of objects."
        ) from None
    for number, record in records:
        if not isinstance(record, dict):
            raise InputError(f"row {number} of {name} is not a JSON object. Write rows as objects.")
    return records
