"""Tells a SQLite file from an export, without importing a database library."""

from pathlib import Path


def is_sqlite(path: Path) -> bool:
    """By its name where that says so, and otherwise by its first bytes."""
    if path.suffix.lower() in (".sqlite", ".sqlite3", ".db"):
        return True
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"
