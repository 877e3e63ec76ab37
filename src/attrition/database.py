"""Connections to users' databases. No message from here holds a URL or a password."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa

from attrition.errors import InputError

_EXAMPLE = "such as postgresql://user:password@host/database"
_SQLITE_WAIT_SECONDS = 120  # for another process's lock


def url_from_environment(variable: str) -> sa.URL:
    if not os.environ.get(variable):
        raise InputError(
            f"the environment variable {variable} is not set. Give it a URL {_EXAMPLE}."
        )
    return parse_url(os.environ[variable], variable)


def sqlite_url(path: str | Path) -> sa.URL:
    return sa.URL.create("sqlite", database=str(Path(path).expanduser().absolute()))


def parse_url(text: str, holder: str) -> sa.URL:
    try:
        url = sa.make_url(text)
    except (sa.exc.ArgumentError, ValueError):
        raise InputError(f"{holder} does not hold a database URL {_EXAMPLE}.") from None
    # The rest of such a password would be taken for the host, and shown in errors.
    if "@" in (url.host or "") + (url.database or "") and url.password:
        raise InputError(f"the password in {holder} seems to hold an @. Write it as %40.")
    # Hosting services hand out postgres://, which SQLAlchemy does not know.
    return url.set(drivername="postgresql") if url.drivername == "postgres" else url


@contextmanager
def connect(database: sa.URL | sa.Engine, *, create: bool = False) -> Iterator[sa.Connection]:
    """A connection, with its failures as plain messages. `create` allows a new SQLite file."""
    url = database if isinstance(database, sa.URL) else database.url
    try:
        engine = _engine(database, create) if isinstance(database, sa.URL) else database
        with engine.connect() as connection:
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


def _engine(url: sa.URL, create: bool) -> sa.Engine:
    if url.get_backend_name() != "sqlite":
        return _unpooled(url, {})
    if url.database in (None, "", ":memory:"):
        raise InputError("the SQLite URL names no file. Write it like sqlite:///ledger.sqlite.")
    path = Path(str(url.database))
    if "uri" not in url.query and not (path.is_file() or (create and path.parent.is_dir())):
        raise InputError(f"there is no SQLite file at {path}. Correct the path.")
    waiting = {} if "timeout" in url.query else {"timeout": _SQLITE_WAIT_SECONDS}
    return _unpooled(url, waiting)


def _unpooled(url: sa.URL, connect_args: dict[str, int]) -> sa.Engine:
    try:
        return sa.create_engine(url, poolclass=sa.NullPool, connect_args=connect_args)
    except sa.exc.NoSuchModuleError:
        raise
    except (sa.exc.ArgumentError, ValueError):
        raise InputError(
            f"the {url.drivername} URL has a part that its driver cannot use. "
            "Check its host and the options after `?`."
        ) from None
