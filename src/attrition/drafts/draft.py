"""What is decided about one input and why, and how that is written as YAML."""

import math
import textwrap
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import yaml

from attrition.inputs.columns import COLUMNS, PRICED, TENURED, comparable
from attrition.settings import PREFIX

_MOST_SHOWN = 12  # values in a sentence
_WIDTH = 100
YOUR_HEADER = "YOUR HEADER"  # no file has it, so a build stops until it is replaced


def quoted(value: Any) -> str:
    """YAML on one line, in which users' text stays text. It is safe in a comment too."""
    if isinstance(value, list):
        return f"[{', '.join(map(quoted, value))}]"
    if isinstance(value, str):
        return yaml.safe_dump(value, default_style='"', allow_unicode=True, width=math.inf).strip()
    return "null" if value is None else str(value).lower()


def tally(rows_by_value: Mapping[str | None, int]) -> str:
    """Such as `"failed" (12 rows), empty (1 row)`."""
    if len(rows_by_value) > _MOST_SHOWN:  # dates, say, which a list would not help to judge
        return f"{quoted(next(iter(rows_by_value)))} and many other values"
    return ", ".join(
        f"{quoted(value) if value else 'empty'} ({rows:,} row{'s' * (rows != 1)})"
        for value, rows in rows_by_value.items()
    )


def _comment(text: str, indent: str) -> list[str]:
    printable = "".join(c if c.isprintable() else " " for c in text)
    return textwrap.wrap(
        printable, _WIDTH, initial_indent=f"{indent}# ", subsequent_indent=f"{indent}# "
    )


@dataclass
class Draft:
    input_name: str
    headers: list[str]
    keys: dict[str, Any]
    columns: dict[str, str]
    layout_name: str = ""
    # Sentences for the user, by the key, or the key and its entry, that each explains.
    reasons: dict[tuple[str, ...], str] = field(default_factory=dict)
    # What only the user can settle.
    questions: list[str] = field(default_factory=list)
    currencies: list[str] = field(default_factory=list)  # commonest first
    unread: list[str] = field(default_factory=list)  # columns written as null
    left_out: dict[str, str] = field(default_factory=dict)  # by header, why it is no attribute

    @property
    def amount_header(self) -> str:
        return self.columns.get("revenue") or self.columns.get("amount", "")

    def set(self, key: str, value: Any, reason: str) -> None:
        self.keys[key] = value
        self.reasons[key,] = reason

    def map(self, column: str, header: str, reason: str) -> None:
        self.columns[column] = header
        self.reasons["columns", column] = reason

    def unmap(self, column: str, reason: str) -> None:
        """Leaves a column unread, even if the file has a header of that name."""
        self.columns.pop(column, None)
        self.unread.append(column)
        self.reasons["columns", column] = reason

    def unmap_namesakes(self) -> None:
        """A build would read a header that has a column's name, though the draft passed it over."""
        spare = {comparable(h) for h in self.headers if h not in self.columns.values()}
        for column in COLUMNS[self.input_name]:
            if (
                column.label not in (*self.columns, *self.unread)
                and comparable(column.label) in spare
            ):
                self.unmap(column.label, "")

    def mean(self, column: str, meanings: Mapping[str, Any], reason: str) -> None:
        self.keys.setdefault("meanings", {})[column] = dict(meanings)
        self.reasons["meanings", column] = reason

    def pick(self, key: str, header: str, values: Iterable[Any], reason: str) -> None:
        """Adds a header to `keep` or `refunds`."""
        self.keys.setdefault(key, {})[header] = list(values)
        self.reasons[key, header] = reason

    def ignore(self, header: str, reason: str) -> None:
        self.keys.setdefault("ignore", []).append(header)
        self.reasons["ignore", header] = reason

    def unsettled(self, headers: Iterable[str]) -> list[str]:
        """Those of the headers that the draft does not name."""
        named = {*self.columns.values()}
        named.update(*(self.keys.get(key, ()) for key in ("keep", "refunds", "ignore")))
        named.update(self.keys.get("attributes", ()), self.left_out)
        return [header for header in headers if header not in named]

    def variable(self) -> dict[str, Any]:
        columns = dict.fromkeys(self.unread) | self.columns
        return {PREFIX + self.input_name: self.keys | {"columns": columns}}

    def lines(self) -> list[str]:
        lines = [f"# This is {self.layout_name}."] if self.layout_name else []
        lines.append(f"{PREFIX}{self.input_name}:")
        keys = dict(self.keys)
        lines += self._key_lines("path", keys.pop("path"))
        lines += self._column_lines()
        for key, value in keys.items():
            lines += self._key_lines(key, value)
        for reason in dict.fromkeys(self.left_out.values()):
            headers = [header for header, why in self.left_out.items() if why == reason]
            lines += _comment(f"Left out, {reason}: {', '.join(map(quoted, headers))}", "  ")
        if unused := self.unsettled(self.headers):
            lines += _comment(f"Not used: {', '.join(map(quoted, unused))}", "  ")
        for question in self.questions:
            lines += _comment(f"TO SETTLE: {question}", "  ")
        return lines

    def _explained(self, place: tuple[str, ...], line: str) -> list[str]:
        indent = "  " * len(place)
        return [*_comment(self.reasons.get(place, ""), indent), indent + line]

    def _key_lines(self, key: str, value: Any) -> list[str]:
        if key == "meanings":
            return ["  meanings:", *(line for column in value for line in self._meant(column))]
        if isinstance(value, dict):
            entries = {name: f"{quoted(name)}: {quoted(cells)}" for name, cells in value.items()}
        elif isinstance(value, list) and key in ("path", "ignore", "attributes"):
            entries = {name: f"- {quoted(name)}" for name in value}
        else:
            return self._explained((key,), f"{key}: {quoted(value)}")
        lines = self._explained((key,), f"{key}:")
        for name, line in entries.items():
            lines += self._explained((key, name), line)
        return lines

    def _meant(self, column: str) -> list[str]:
        meanings = self.keys["meanings"][column].items()
        entries = (f"      {quoted(text)}: {quoted(meaning)}" for text, meaning in meanings)
        return [*self._explained(("meanings", column), f"{column}:"), *entries]

    def _column_lines(self) -> list[str]:
        lines, is_tenured = ["  columns:"], "tenure" in self.columns
        for label, is_required in {c.label: c.required for c in COLUMNS[self.input_name]}.items():
            if label in (*self.columns, *self.unread):
                line = f"{label}: {quoted(self.columns.get(label))}"
                lines += self._explained(("columns", label), line)
            elif is_required:
                lines.append(
                    f'    {label}: "{YOUR_HEADER}"  # required, and no header looks like it'
                )
            elif label not in PRICED | TENURED and not (self.layout_name or is_tenured):
                lines.append(f"    # {label}:")
        return lines
