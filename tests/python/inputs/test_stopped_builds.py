"""A build that must stop does so with one plain message."""

import re

import pytest
from builds import run_dbt

from attrition.errors import InputError

ORDERS = "customer_id,occurred_at,revenue\na,2024-01-05,1\na,2024-02-05,1\n"

CASES = {
    "misspelt-input": ({}, {"attrition_activty": "a.csv"}, "Did you mean attrition_activity?"),
    "rates-alone": ({}, {"attrition_exchange_rates": {"EUR": 1.1}}, "needs attrition_activity"),
    "bad-value": (
        {"activity": ORDERS + "b,2024-03-01,{{ it's }}\n"},
        {},
        """attrition_activity: column revenue has "{{ it's }}" in row 4""",
    ),
    "unread-status": (
        {"activity": "customer_id,occurred_at,Status\na,2024-01-05,ok\nb,2024-01-05,failed\n"},
        {},
        'keep: {"Status": ["ok"]}',
    ),
    "late-as-of": (
        {"activity": ORDERS},
        {"attrition_as_of": "2024-03-06"},
        "2024-03-06 is more than a whole month past the last row, which is on 2024-02-05",
    ),
    "stray-early-date": ({"activity": ORDERS + "b,1900-01-01,1\n"}, {}, "row 4 of"),
    "stray-late-date": ({"activity": ORDERS + "b,9999-12-31,1\n"}, {}, "row 4 of"),
    "mistyped-year": (
        {"activity": ORDERS + "a,2024-02-06,1\n" * 300 + "b,2026-02-06,1\n"},
        {},
        "is dated 2026-02-06, long after nearly all other rows, which end on 2024-02-06",
    ),
    "stripped-zeros": (
        {"activity": ORDERS + "7,2024-01-09,1\n", "customers": "customer_id\na\n007\n"},
        {},
        'the customer "7" and attrition_customers has "007"',
    ),
    "id-as-segment": (
        {
            "activity": "customer_id,occurred_at,segment\n"
            + "".join(f"{n},2024-01-01,s{n}\n" for n in range(60))
        },
        {},
        "With only 60 customers, that looks like an id.",
    ),
    "too-many-periods": (
        {"activity": ORDERS + "".join(f"b,{year}-01-01,1\n" for year in range(1850, 2024, 10))},
        {},
        "more than 2000 months from row 4 of",
    ),
    "too-many-cells": (
        {
            "activity": "customer_id,occurred_at,segment\n"
            + "".join(f"{n},{1900 + n}-01-02,s{n % 40}\n" for n in range(120))
        },
        {},
        "40 segments over 1429 months",
    ),
    "conflicting-customer": (
        {"activity": ORDERS, "customers": "customer_id,signed_up_at\na,2024-01-01\na,2024-02-01\n"},
        {},
        "customer a has rows that disagree on signed_up_at",
    ),
    "whose-activity": (
        {"activity": ORDERS, "customers": "customer_id,segment\na,x\na,y\n"},
        {},
        "customer a is in several segments",
    ),
}


# One from each place that can stop a build: the settings, a reader and a check in SQL.
THROUGH_DBT = ("misspelt-input", "bad-value", "unread-status")


def variables_of(case, folder):
    files, variables, _ = CASES[case]
    for name, text in files.items():
        (folder / f"{name}.csv").write_text(text)
    return variables | {f"attrition_{name}": str(folder / f"{name}.csv") for name in files}


@pytest.mark.parametrize("case", CASES)
def test_the_cause_is_named(replay_sql, tmp_path, case):
    with pytest.raises(InputError, match=re.escape(CASES[case][2])):
        replay_sql(variables_of(case, tmp_path)).query("from inputs__reconciliation")


@pytest.mark.parametrize(("stores", "listed"), [(501, 0), (300, 201)])
def test_too_many_segments_are_refused_by_their_header(replay_sql, tmp_path, stores, listed):
    orders, people = tmp_path / "orders.csv", tmp_path / "people.csv"
    rows = (f"{n},2024-01-01,s{n % stores}\n" for n in range(2000))
    orders.write_text("customer_id,occurred_at,Owner's store\n" + "".join(rows))
    people.write_text("customer_id,segment\n" + "".join(f"p{n},t{n}\n" for n in range(listed)))
    variables = {
        "attrition_activity": {"path": str(orders), "columns": {"segment": "Owner's store"}}
    }
    with pytest.raises(InputError) as refusal:
        replay_sql(variables | ({"attrition_customers": str(people)} if listed else {})).query(
            "from data_extent"
        )
    said = str(refusal.value)
    assert said.startswith(
        'attrition_activity: column "Owner\'s store" is taken as the segment, and has '
        f'{stores} different values, such as "s0" in row 2 of'
    )
    assert ("With those of the other inputs there are 501." in said) == bool(listed)
    assert "The limit is 500" in said
    assert "looks like an id" not in said


@pytest.mark.parametrize("case", THROUGH_DBT)
def test_the_build_stops_before_any_mart(tmp_path, case):
    built = run_dbt(tmp_path, variables_of(case, tmp_path), select="+inputs__reconciliation")
    assert built.returncode != 0
    assert CASES[case][2] in built.output
    assert "Traceback" not in built.output
    assert built.marts() == []
