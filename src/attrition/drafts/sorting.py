"""Decides which input each file is."""

from collections.abc import Sequence
from pathlib import Path

from attrition.drafts.cells import Export, open_export
from attrition.drafts.draft import quoted
from attrition.drafts.headers import guess_columns, guess_input
from attrition.drafts.layouts import recognise
from attrition.drafts.subscriptions import revise_guess
from attrition.drafts.tenures import find_tenures
from attrition.errors import InputError
from attrition.inputs.columns import comparable
from attrition.inputs.formats.files import find_files


def sort_into_inputs(
    patterns: Sequence[str], encoding: str | None
) -> tuple[dict[str, list[Export]], dict[str, list[str]]]:
    """Each input's files, and the paths or globs that name them."""
    opened = {file.resolve(): open_export(file, encoding) for file in find_files(patterns)}
    input_of = _inputs_by_file(list(opened.values()))
    exports: dict[str, list[Export]] = {}
    paths: dict[str, list[str]] = {}
    for pattern in patterns:
        files = [file.resolve() for file in find_files([pattern])]
        new = [opened.pop(file) for file in files if file in opened]
        names = [input_of[export.path] for export in new]
        is_whole = len(new) == len(files) and len(set(names)) == 1
        for name, export in zip(names, new, strict=True):
            exports.setdefault(name, []).append(export)
            check_same_layout(name, exports[name][0], export)
            path = pattern if is_whole else str(export.path)
            if path not in paths.setdefault(name, []):
                paths[name].append(path)
    return exports, paths


def _inputs_by_file(exports: Sequence[Export]) -> dict[Path, str]:
    """Files with the same headers are judged together, since one alone may hold too few rows."""
    alike: dict[frozenset[str], list[Export]] = {}
    for export in exports:
        alike.setdefault(frozenset(map(comparable, export.headers)), []).append(export)
    inputs: dict[Path, str] = {}
    for group in alike.values():
        inputs |= dict.fromkeys((export.path for export in group), _input_of(group))
    return inputs


def _input_of(exports: Sequence[Export]) -> str:
    if layout := recognise(exports[0].headers):
        return layout.input
    guess = guess_input(exports[0].headers)
    if guess not in ("activity", "customers"):
        return guess
    return "customers" if find_tenures(exports) else revise_guess(exports, guess)


def check_same_layout(input_name: str, first: Export, other: Export) -> None:
    def described(export: Export) -> tuple[dict[str, str], str]:
        layout = recognise(export.headers)
        columns = (
            layout.columns_in(export.headers)
            if layout
            else guess_columns(input_name, export.headers)
        )
        listed = ", ".join(map(quoted, dict.fromkeys(columns.values()))) or "no usual header"
        text = f"{export.path} {f'is {layout.name}, with' if layout else 'has'} {listed}"
        return {column: comparable(header) for column, header in columns.items()}, text

    (columns, text), (other_columns, other_text) = described(first), described(other)
    if columns != other_columns:
        raise InputError(
            f"two files look like {input_name}, but differ: {text}, and {other_text}. "
            "One input takes one layout. Draft each file on its own, or give them the same headers."
        )
