"""Finds the files that a path or glob names, and opens each by its format."""

import glob
from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from attrition.errors import InputError, did_you_mean
from attrition.inputs.columns import Column, match_headers
from attrition.inputs.config import InputConfig
from attrition.inputs.delimited import decode, read_delimited
from attrition.inputs.parts import Part, part_from_table


def find_files(pattern: str) -> list[Path]:
    path = Path(pattern).expanduser()
    if path.is_file():
        return [path]
    if path.is_dir():
        raise InputError(f"{pattern} is a folder. Name a file, or a glob such as {path / '*.csv'}.")
    # Path.glob takes no absolute pattern.
    matches = map(Path, sorted(glob.glob(str(path), recursive=True)))  # noqa: PTH207
    if files := [match for match in matches if match.is_file()]:
        return files
    neighbours = [str(neighbour) for neighbour in path.parent.glob("*.*")]
    raise InputError(
        f"no file matches '{pattern}'.{did_you_mean(str(path), neighbours)} "
        f"Correct `path`; a relative one starts from {Path.cwd()}."
    )


def read_file(path: Path, columns: Sequence[Column], config: InputConfig) -> Part:
    name = str(path)
    try:
        if path.suffix.lower() in (".parquet", ".pq"):
            return _read_parquet(path, columns)
        return read_delimited(name, decode(name, path.read_bytes(), config.encoding), columns)
    except (OSError, pa.ArrowException) as error:
        raise InputError(f"{name} cannot be read ({error}). Export it again.") from None


def _read_parquet(path: Path, columns: Sequence[Column]) -> Part:
    with pq.ParquetFile(path) as file:
        headers = file.schema_arrow.names
        wanted = sorted(set(match_headers(columns, headers, str(path)).values()))
        return part_from_table(str(path), file.read([headers[i] for i in wanted]), columns)
