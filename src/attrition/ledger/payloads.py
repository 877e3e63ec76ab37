"""Rebuilds the hashed text of stored entries, which SQL's JSON functions cannot reproduce."""

import json
import re
import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from itertools import islice, product
from typing import Any

from attrition.ledger.format import (
    Entry,
    canonical_json,
    entry_hash,
    is_plain_integer,
    parse_json,
    payload,
)

_BATCH_ENTRIES = 500
# Python reads more than this, such as any character after the day, where SQL would not agree.
_is_printed_time = re.compile(r"\d{4}-\d\d-\d\d([T ].*)?").fullmatch


def hashed_payloads(entries: Iterable[Entry]) -> Iterator[tuple[Entry, str | None, bool]]:
    """Each entry, its payload (None if its evidence is not JSON), and whether its hash matches."""
    remaining = iter(entries)
    while batch := list(islice(remaining, _BATCH_ENTRIES)):
        evidences = _canonical_batch([entry.evidence or "null" for entry in batch])
        for entry, evidence in zip(batch, evidences, strict=True):
            if evidence is None:
                yield entry, None, False
                continue
            _, model_id, from_state, to_state, reason, _, at, prev_hash, stored_hash = entry
            text = payload(model_id, from_state, to_state, reason, evidence, at)
            if entry_hash(prev_hash, text) == stored_hash:
                yield entry, text, True
                continue
            others = _other_spellings(entry, evidence)
            match = next((o for o in others if entry_hash(prev_hash, o) == stored_hash), None)
            yield entry, match or text, match is not None


def _canonical_batch(texts: list[str]) -> Sequence[str | None]:
    """Parsing and printing one array costs a third of doing so for each of its members.

    No stored text can hold the random fence, so if every fence comes back at the top level, each
    text was exactly one JSON value.
    """
    fence = secrets.token_hex(8)
    joint = f',"{fence}",'
    with suppress(ValueError, RecursionError):
        array = f"[{joint.join(texts)}]"
        values = json.loads(array)
        if len(values) == 2 * len(texts) - 1 and values[1::2] == [fence] * (len(texts) - 1):
            printed = canonical_json(values)
            if printed != array:
                parse_json(array)  # to refuse a repeated key
            return printed[1:-1].split(joint)
    return list(map(_canonical, texts))


def _canonical(text: str) -> str | None:
    try:
        return canonical_json(parse_json(text))
    except (ValueError, RecursionError):
        return None


def _other_spellings(entry: Entry, evidence: str) -> Iterator[str]:
    """The same facts as another writer may have hashed them, before storage changed their text."""
    times = {entry.at}
    if _is_printed_time(entry.at):  # a timestamp column prints `at` in its own way
        with suppress(ValueError, OverflowError):
            moment = datetime.fromisoformat(entry.at)
            utc = moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
            times |= {utc.isoformat() + suffix for suffix in ("", "+00:00", "Z")}
    evidences = {evidence}
    with suppress(ValueError, RecursionError):
        evidences.add(canonical_json(json.loads(evidence, object_hook=_with_integer_keys)))
    reasons = {entry.reason, entry.reason or None}  # CSV cannot tell empty from null
    for reason, text, at in product(reasons, evidences, times):
        yield payload(entry.model_id, entry.from_state, entry.to_state, reason, text, at)


def _with_integer_keys(members: dict[str, Any]) -> dict[Any, Any]:
    """Python sorts the keys 2 and 10 as numbers, and then stores them as text."""
    if all(map(is_plain_integer, members)):
        return {int(key): value for key, value in members.items()}
    return members
