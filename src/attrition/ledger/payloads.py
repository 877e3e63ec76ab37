"""Rebuild the hashed text of stored entries, which SQL's JSON functions cannot reproduce."""

import json
import re
from collections.abc import Iterator
from datetime import UTC, datetime

import pyarrow as pa

from attrition.ledger.hashing import canonical_payload

PAYLOADS_SCHEMA = pa.schema(
    [("entry_key", pa.int64()), ("payload", pa.string()), ("timestamp_payload", pa.string())]
)
_STORED = ("entry_key", "model_id", "from_state", "to_state", "reason", "evidence", "at_text")
_SQL_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d")
_BATCH_ROWS = 50_000


def stored_payloads(entries: pa.Table) -> pa.Table:
    """Return each entry's canonical payload, or null where its evidence is not JSON.

    A timestamp column prints `at` differently from the text that was written to it, so such
    entries also get `timestamp_payload`, with `at` in the format's own form.
    """
    batches = entries.select(_STORED).sort_by("entry_key").to_batches(_BATCH_ROWS)
    return pa.Table.from_batches(
        (pa.RecordBatch.from_pylist(list(_payloads(batch)), PAYLOADS_SCHEMA) for batch in batches),
        PAYLOADS_SCHEMA,
    )


def _payloads(batch: pa.RecordBatch) -> Iterator[dict[str, object]]:
    rows = zip(*batch.to_pydict().values(), strict=True)
    for entry_key, model_id, from_state, to_state, reason, evidence, at in rows:
        row = {"entry_key": entry_key}
        try:
            fields = {
                "model_id": model_id,
                "from_state": from_state,
                "to_state": to_state,
                # A CSV file cannot tell an empty reason from a missing one.
                "reason": reason or "",
                "evidence": None if evidence is None else json.loads(evidence),
            }
            row["payload"] = canonical_payload(**fields, at=at)
            if at and _SQL_TIMESTAMP.match(at):
                row["timestamp_payload"] = canonical_payload(**fields, at=_as_written(at))
        except ValueError:
            pass  # SQL reports the missing payload as a violation.
        yield row


def _as_written(timestamp: str) -> str:
    moment = datetime.fromisoformat(timestamp)
    if moment.tzinfo:
        moment = moment.astimezone(UTC).replace(tzinfo=None)
    return moment.isoformat()
