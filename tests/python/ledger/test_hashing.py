import json

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from attrition.ledger.hashing import GENESIS_HASH, canonical_payload, entry_hash
from attrition.ledger.payloads import PAYLOADS_SCHEMA, stored_payloads

FIELDS = {
    "model_id": "7",
    "from_state": "born",
    "to_state": "eliminated",
    "reason": "low_hit_rate",
}
AT = "2024-05-01T09:30:00"
JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=8,
)


def stored(**changes):
    row = {"entry_key": 1, **FIELDS, "evidence": "{}", "at_text": AT, **changes}
    return pa.Table.from_pylist([row])


def rebuilt(**changes):
    return stored_payloads(stored(**changes)).to_pylist()[0]


def test_the_documented_vector():
    payload = canonical_payload(**FIELDS, evidence={"n": 12, "hits": 3}, at=AT)
    # Computed with sha256sum.
    expected = "7f2147988f581d7433df2f17cdae8ac0c2cfc36c91ab0851753ef449661d999e"
    assert entry_hash(GENESIS_HASH, payload) == expected


@pytest.mark.parametrize(
    ("model_id", "hashed"),
    [("7", 7), ("0", 0), ("-3", -3)]
    + [(text, text) for text in ("007", "m-1", "-0", "+7", "1e5", "7.0", "7\n", "\u0663")],
)
def test_only_a_plain_integer_id_is_a_number(model_id, hashed):
    assert json.loads(rebuilt(model_id=model_id)["payload"])["model_id"] == hashed


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(evidence=JSON_VALUES, reason=st.text(), ensure_ascii=st.booleans())
def test_storage_does_not_change_the_payload(evidence, reason, ensure_ascii):
    written = {**FIELDS, "model_id": 7, "reason": reason, "evidence": evidence, "at": AT}
    text = json.dumps(evidence, ensure_ascii=ensure_ascii, indent=1)
    payload = rebuilt(evidence=text, reason=reason or None)["payload"]
    assert payload == json.dumps(written, sort_keys=True, separators=(",", ":"))


@pytest.mark.parametrize("printed", ["2024-05-01 09:30:00", "2024-05-01 11:30:00+02"])
def test_a_timestamp_column_gives_the_text_that_was_hashed(printed):
    assert rebuilt(at_text=printed)["timestamp_payload"] == rebuilt()["payload"]


def test_evidence_that_is_not_json_has_no_payload():
    assert rebuilt(evidence="{'n': 3}")["payload"] is None


def test_an_empty_ledger_keeps_its_types():
    assert stored_payloads(stored().slice(0, 0)).equals(PAYLOADS_SCHEMA.empty_table())
