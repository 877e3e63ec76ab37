"""The drafts of tables with a row for each customer, a tenure and a yes or no."""

import numpy as np
import pandas as pd
import pytest
import yaml

from attrition.drafts.configuration import draft_configuration
from attrition.errors import InputError
from attrition.inputs.reader import read_input
from attrition.settings import Settings


@pytest.fixture
def draft(tmp_path):
    def run(columns, name="people.csv"):
        table, path = pd.DataFrame(columns), tmp_path / name
        if path.suffix == ".parquet":
            table.to_parquet(path)
        else:
            table.to_csv(path, index=False)
        drafted = draft_configuration([str(path)])
        assert yaml.safe_load(drafted.text()) == drafted.variables()
        return drafted

    return run


def loaded(variables):
    return read_input("customers", Settings.from_variables(variables)).to_pydict()


@pytest.mark.parametrize(
    ("tenure", "churned", "cells", "unit", "questions"),
    [
        ("Tenure", "Exited", [1, 0, 0], "year", 1),
        (
            "Months_on_book",
            "Attrition_Flag",
            ["Attrited Customer", *["Existing Customer"] * 2],
            "month",
            0,
        ),
        ("AccountWeeks", "Churn?", ["True.", "False.", "False."], "week", 0),
        ("tenure_days", "churned", ["yes", "no", "no"], "day", 0),
        ("Lifetime (months)", "Active", ["No", "Yes", "Yes"], "month", 0),
        ("Tenure in Months", "Customer Status", ["Churned", "Stayed", "Joined"], "month", 0),
        ("tenure_mo", "Churn", ["Churned", "Not churned", "Not churned"], "month", 0),
    ],
)
def test_a_table_with_no_id_is_read_whatever_its_words(
    draft, tenure, churned, cells, unit, questions
):
    drafted = draft({tenure: [3, 10, 10], churned: cells})
    assert drafted.variables()["attrition_customers"]["tenure_unit"] == unit
    assert len(drafted.questions()) == questions
    rows = loaded(drafted.variables())
    assert (rows["tenure"], rows["churned"]) == ([3, 10, 10], [True, False, False])
    assert rows["customer_id"] == [f"people.csv row {n}" for n in (2, 3, 4)]


def test_stored_booleans_can_be_meant_the_other_way_round(draft):
    drafted = draft({"id": [7, 8], "tenure_days": [3, 4], "is_active": [True, False]}, "a.parquet")
    rows = loaded(drafted.variables())
    assert (rows["customer_id"], rows["churned"]) == (["7", "8"], [False, True])


def test_what_follows_from_leaving_or_from_tenure_is_left_out_whatever_its_name(draft):
    random, size = np.random.default_rng(0), 400
    is_yearly = random.random(size) < 0.4
    has_left = random.random(size) < np.where(is_yearly, 0.05, 0.45)
    months = random.integers(1, 60, size)
    price = random.choice([5, 40, 300], size)
    honest = {
        "Contract": np.where(is_yearly, "yearly", "monthly"),
        "Age": random.integers(18, 60, size) + months // 12,
        "Marital Status": random.choice(["single", "married"], size),
        "Phone": random.integers(0, 2, size),
        "Total day minutes": random.normal(180, 50, size).round(1),
        "Monthly Fee": price,
    }
    telling = {
        "a": months * price,
        "b": np.where(has_left & (random.random(size) < 0.3), "too dear", ""),
        "c": (random.normal(size=size) + 3 * has_left).round(2),
        "d": np.where(has_left ^ (random.random(size) < 0.02), "red", "green"),
        "e": np.where(has_left & (random.random(size) < 0.3), 0, random.integers(1, 900, size)),
        "f": [f"band {n // 12}" for n in months],
        "g": random.permutation(size),
        "h": [f"2024-03-{n:02}" for n in random.integers(1, 9, size)],
        "i": [f"person {n}" for n in range(size)],
        "j": "same",
        "Days Since Last Payment": random.integers(0, 90, size),
        "Surname": random.choice(["Ng", "Roy"], size),
    }
    named = {"Member ID": range(size), "Tenure Months": months, "Left": has_left}
    drafted = draft(named | honest | telling | {"Churn Reason": np.where(has_left, "moved", "")})
    keys = drafted.variables()["attrition_customers"]
    assert keys["attributes"] == list(honest)
    assert list(drafted.drafts[0].left_out) == list(telling)
    assert keys["columns"]["monthly_revenue"] == "Monthly Fee"
    assert keys["columns"]["churn_reason"] == "Churn Reason"
    assert '# Left out, as restating the tenure: "a", "f"' in drafted.text()


def test_a_price_that_is_wiped_on_leaving_is_not_read(draft):
    has_left = np.arange(60) % 3 == 0
    columns = {"tenure_days": range(60), "churn": has_left, "monthly_revenue": ~has_left * 20}
    assert set(loaded(draft(columns).variables())["monthly_revenue"]) == {None}


def test_a_total_shows_the_unit_of_the_tenure(draft):
    drafted = draft({"tenure": [2, 5], "churn": [1, 0], "mrr": [10, 20], "total": [240, 1190]})
    assert drafted.variables()["attrition_customers"]["tenure_unit"] == "year"
    assert not drafted.questions()


def test_dates_and_logs_are_preferred_to_a_tenure(draft):
    both = {"user": ["a", "b"], "tenure": [1, 2], "churn": [1, 0]}
    dated = draft(both | {"signup date": "2024-01-01", "churn date": ["2024-02-01", None]})
    assert "tenure" not in dated.variables()["attrition_customers"]["columns"]
    log = draft(both | {"user": "a", "date": ["2024-01-01", "2024-02-01"]})
    assert list(log.variables()) == ["attrition_activity"]


def test_unknown_words_for_churned_stop_with_the_fix(draft):
    drafted = draft({"tenure_days": [1, 2], "churn": ["K", "W"]})
    assert "Say which have left" in drafted.questions()[0]
    with pytest.raises(InputError, match="meanings"):
        loaded(drafted.variables())


@pytest.mark.parametrize(
    ("meanings", "message"),
    [
        ({"churned": {"no": True}}, "has 'yes' in row 3 .* which `meanings` does not list"),
        ({"churned": {True: False}}, "in quotes"),
        ({"churned": {"no": "gone"}}, "true or false"),
        ({"tenure": {"no": "1"}}, "Those are churn_reason, segment, churned"),
    ],
)
def test_meanings_that_could_mislead_are_refused(draft, meanings, message):
    variables = draft({"tenure_days": [1, 2], "active": ["no", "yes"]}).variables()
    variables["attrition_customers"]["meanings"] = meanings
    with pytest.raises(InputError, match=message):
        loaded(variables)


def test_numbered_customers_cannot_join_another_input(draft):
    variables = draft({"tenure_days": [1], "churn": [0]}).variables()
    with pytest.raises(InputError, match="nothing ties its rows"):
        Settings.from_variables(variables | {"attrition_activity": "orders.csv"})


def test_the_reference_table(shared_data, replay_sql):
    drafted = draft_configuration([str(shared_data / "telco/customers.csv")])
    assert (list(drafted.drafts[0].left_out), drafted.questions()) == (["#", "TotalCharges"], [])
    records = replay_sql(drafted.variables()).query("from customer_records")
    assert (len(records), records.has_churned.sum()) == (7_043, 1_869)
