"""The hash format of a ledger entry."""

import hashlib
import json
import re

GENESIS_HASH = "0" * 64
GENESIS_STATE = "born"
TOMBSTONE_STATE = "hard_deleted"

# Only text that survives a round trip through a number: not 007, +7 or -0.
_PLAIN_INTEGER = re.compile(r"0|-?[1-9][0-9]*")


def canonical_payload(
    *,
    model_id: str | None,
    from_state: str | None,
    to_state: str | None,
    reason: str | None,
    evidence: object,
    at: str | None,
) -> str:
    """Return the text that an entry's hash covers: compact ASCII JSON with sorted keys.

    `evidence` is the parsed value, and `at` is the text exactly as the ledger stores it.
    """
    payload = {
        "model_id": int(model_id) if model_id and _PLAIN_INTEGER.fullmatch(model_id) else model_id,
        "from_state": from_state,
        "to_state": to_state,
        "reason": reason,
        "evidence": evidence,
        "at": at,
    }
    return json.dumps(payload, sort_keys=True, separators=(",", ":"))


def entry_hash(prev_hash: str, payload: str) -> str:
    """Return the hash that links a canonical payload to the entry before it."""
    return hashlib.sha256((prev_hash + payload).encode()).hexdigest()
