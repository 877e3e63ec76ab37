"""Ledgers written from the documented format alone, with none of the package's code."""

import hashlib
import json

from hypothesis import settings
from hypothesis import strategies as st

from attrition.ledger import Entry

AT = "2024-03-01T10:00:00"
EVIDENCE = {"z": [1e-05, 0.1, None], "a": {"naïve": '日本 "x"\n'}}
QUICK = settings(max_examples=60, derandomize=True, deadline=None, database=None)
JSON_VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=8,
)


def recipe_hash(prev_hash, fields):
    body = json.dumps(fields, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256((prev_hash + body).encode()).hexdigest()


def chain(model_id, *states, start="born", reason="Zoë's, rule", evidence=EVIDENCE, at=AT):
    entries, prev_hash = [], "0" * 64
    for from_state, to_state in zip((start, *states), states, strict=False):
        entry = {
            "model_id": model_id,
            "from_state": from_state,
            "to_state": to_state,
            "reason": reason,
            "evidence": evidence,
            "at": at,
        }
        stored = {"evidence": json.dumps(evidence), "prev_hash": prev_hash}
        prev_hash = recipe_hash(prev_hash, entry)
        entries.append(entry | stored | {"entry_hash": prev_hash})
    return entries


def numbered(rows):
    """As the package reads them: every column but the id is text."""
    return [
        Entry(number, **{name: "" if cell is None else str(cell) for name, cell in row.items()})
        for number, row in enumerate(rows, start=1)
    ]
