"""Connections to users' databases. No message from here holds a URL or a password."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa

from attrition.errors import InputError


def url_from_environment(variable: str) -> sa.URL:
    example = "such as postgresql://user:password@host/database"
    if not os.environ.get(variable):
        raise InputError(
            f"the environment variable {variable} is not set. Give it a URL {example}."
        )
    try:
        url = sa.make_url(os.environ[variable])
    except (sa.exc.ArgumentError, ValueError):
        raise InputError(f"{variable} does not hold a database URL {example}.") from None
    # The rest of such a password would be taken for the host, and shown in errors.
    if "@" in (url.host or "") + (url.database or "") and url.password:
        raise InputError(f"the password in {variable} seems to hold an @. Write it as %40.")
    # Hosting services hand out postgres://, which SQLAlchemy does not know.
    return url.set(drivername="postgresql") if url.drivername == "postgres" else url


@contextmanager
def connect(url: sa.URL) -> Iterator[sa.Connection]:
    """A connection to a database that exists, with its failures as plain messages."""
    is_sqlite_file = url.get_backend_name() == "sqlite" and "uri" not in url.query
    if is_sqlite_file and not Path(url.database or "").is_file():
        raise InputError(f"there is no SQLite file at {url.database}. Correct the URL.")
    try:
        with sa.create_engine(url, poolclass=sa.NullPool).connect() as connection:
            yield connection
    except (ImportError, sa.exc.NoSuchModuleError) as error:
        raise InputError(
            f"the driver for {url.drivername} is not installed ({error}). "
            "For PostgreSQL, install Attrition with its `postgres` extra."
        ) from None
    except sa.exc.DBAPIError as error:
        cause = str(error.orig).strip().partition("\n")[0]
        hidden = cause.replace(url.password, "***") if url.password else cause
        raise InputError(f"the database refused: {hidden}") from None
