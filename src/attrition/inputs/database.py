"""A table of a database, read through SQLAlchemy."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pyarrow as pa
import sqlalchemy as sa

from attrition.database import connect, url_from_environment
from attrition.errors import InputError, did_you_mean
from attrition.inputs.sources import Positions, Source, cell_text, text_table


@contextmanager
def open_table(url_env: str, qualified_name: str) -> Iterator[Source]:
    schema, _, table_name = qualified_name.rpartition(".")
    name = f"table {qualified_name}"
    with connect(url_from_environment(url_env)) as connection:
        inspector = sa.inspect(connection)
        if not inspector.has_table(table_name, schema or None):
            hint = did_you_mean(table_name, inspector.get_table_names(schema or None))
            raise InputError(f"the database in {url_env} has no {name}.{hint} Correct `table`.")
        headers = [column["name"] for column in inspector.get_columns(table_name, schema or None)]

        def take(positions: Positions) -> pa.Table:
            # Untyped columns: SQLite can hold any value under any declared type.
            wanted: list[sa.Label[Any]] = [
                sa.column(headers[i]).label(f"c{n}") for n, i in enumerate(positions.values())
            ]
            query = sa.select(*wanted).select_from(sa.table(table_name, schema=schema or None))
            records = connection.execute(query, execution_options={"stream_results": True})
            rows = enumerate(([cell_text(cell) for cell in record] for record in records), start=1)
            return text_table(rows, {column: i for i, column in enumerate(positions)})

        yield Source(name, headers, take)
