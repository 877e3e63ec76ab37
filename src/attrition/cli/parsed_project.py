"""Keeps dbt's parse of the packaged project between runs, as it takes a quarter of a small one.

dbt's own partial parsing starts again whenever a variable changes. What is kept here is the
project's code, and none of the user's rows or settings. It may be deleted at any time.
"""

import hashlib
import json
import os
import pickle
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

_SOURCES = ("*.yml", *(f"{name}/**/*" for name in ("macros", "models", "python_models", "seeds")))
_TESTS = ("tests/*.sql", "tests/generic/*")
# These change from one export to the next, and no ref or config depends on their values.
_PASSING_KEYS = ("path", "attrition_as_of")
_MOST_KEPT = 8  # of about 4 MB each


def parsed_project(project: Path, variables: Mapping[str, Any], parse: Callable[[], Any]) -> Any:
    """What `parse` gives, or gave for the same code and variables."""
    folder = Path(os.environ.get("ATTRITION_CACHE") or user_cache_path("attrition", False))
    kept = folder / f"attrition-{_fingerprint(project, variables)}.manifest"
    with suppress(Exception):  # none yet, or a damaged one
        os.utime(kept)  # those used last are kept longest
        return pickle.loads(kept.read_bytes())
    manifest = parse()
    with suppress(OSError):  # a home that cannot be written to only makes the next run slower
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        written = kept.with_suffix(f".{os.getpid()}.manifest")
        written.write_bytes(pickle.dumps(manifest))
        written.replace(kept)
        for old in sorted(folder.glob("attrition-*.manifest"), key=os.path.getmtime)[:-_MOST_KEPT]:
            old.unlink()
    return manifest


def _fingerprint(project: Path, variables: Mapping[str, Any]) -> str:
    versions = [
        sys.version,
        *map(version, ("dbt-core", "dbt-adapters", "dbt-common", "dbt-duckdb")),
    ]
    digest = hashlib.sha256(json.dumps([versions, _lasting(variables)]).encode())
    for path in sorted(path for pattern in _SOURCES + _TESTS for path in project.glob(pattern)):
        if path.is_file() and path.suffix != ".pyc":
            digest.update(os.fsencode(path) + path.read_bytes())
    return digest.hexdigest()[:32]


def _lasting(given: Any) -> Any:
    if not isinstance(given, Mapping):
        return given
    return {
        key: value is None if key in _PASSING_KEYS else _lasting(value)
        for key, value in given.items()
    }
