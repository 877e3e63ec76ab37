"""A ready-made triangle is placed in the right periods, or refused with the cause."""

from datetime import date

import pandas as pd
import pytest
from builds import PROJECT

from attrition.errors import InputError
from attrition.settings import Settings


@pytest.fixture(scope="module")
def built(build, scratch):
    """The demo has no triangle, so it does not run these unit tests."""
    path = scratch / "small_triangle.csv"
    path.write_text("cohort,age,value\n2024-01,0,5\n")
    return build({"attrition_cohorts": str(path)}, select="+screened_cohorts")


@pytest.fixture
def read(replay_sql, tmp_path):
    def read_cells(cells, grain="month", cumulative=False, **variables):
        path = tmp_path / "triangle.csv"
        pd.DataFrame(cells, columns=["cohort", "age", "value"]).to_csv(path, index=False)
        variables |= {"cohorts": {"path": str(path), "cumulative": cumulative}, "grain": grain}
        run = replay_sql({f"attrition_{name}": value for name, value in variables.items()})
        try:
            rows = run.query("from stg_cohorts")
        except InputError as error:
            return [{"problem": str(error)}]
        days = {name: rows[name].dt.date for name in ("cohort", "period_end")}
        return rows.assign(**days).to_dict("records")

    return read_cells


def test_the_rules_pass_their_unit_tests(built):
    assert built.returncode == 0, built.output
    tested = {node.split(".")[2] for node in built.statuses if node.startswith("unit_test.")}
    assert tested == {path.stem for path in PROJECT.glob("models/staging/triangle/*.sql")}


def triangle(*cohorts):
    return [(c, age, 9) for i, c in enumerate(cohorts) for age in range(len(cohorts) - i)]


@pytest.mark.parametrize(
    ("grain", "labels", "cohort", "end_of_age_1"),
    [
        ("year", ["2024", "2024.0", "2024-01-01", "31/12/2024"], "2024-01-01", "2025-12-31"),
        ("quarter", ["2024-Q2", "2024q2", "Q2 2024", "2024-06-30"], "2024-04-01", "2024-09-30"),
        ("month", ["2024-01", "202401", "1/2024", "Jan 2024"], "2024-01-01", "2024-02-29"),
        ("week", ["2024-W01", "2024-01-01", "2024-01-07 00:00"], "2024-01-01", "2024-01-14"),
    ],
)
def test_spellings_of_a_cohort(read, grain, labels, cohort, end_of_age_1):
    for label in labels:
        [cell] = read([(label, 1, 5)], grain)
        assert (str(cell["cohort"]), str(cell["period_end"])) == (cohort, end_of_age_1), label


def test_weeks_start_on_the_configured_day(read):
    [cell] = read([("2024-01-03", 0, 5)], "week", week_start="Sunday")
    assert (cell["cohort"], cell["period_end"]) == (date(2023, 12, 31), date(2024, 1, 6))


PADDED = [(f"2024-0{m}", age, 9 * (m + age <= 3)) for m in (1, 2, 3) for age in range(3)]


@pytest.mark.parametrize(
    ("cells", "keys", "message"),
    [
        (triangle("1981", "1982"), {}, "is a year, but attrition_grain is month"),
        (triangle("2024-01", "2024-02"), {"grain": "quarter"}, "Set attrition_grain to month"),
        (triangle("2022-01-01", "2023-01-01"), {}, "whole years apart"),
        (triangle("2024-03-31", "2024-06-30", "2024-09-30"), {}, "whole quarters apart"),
        (triangle("2024-01-01", "2024-02-01"), {"grain": "week"}, "whole months apart"),
        (triangle("2024-01-01", "2024-01-08"), {}, "fall in one month"),
        ([("2024-01", 0, 1), ("2024-01", 0, 1)], {}, 'both hold cohort "2024-01" at age 0'),
        ([("2024-01", -1, 1)], {}, "has age -1"),
        ([("2024-13", 0, 1)], {}, "'2024-13' in row 2"),
        ([("2024-01", 0, "lots")], {}, "'lots' in row 2"),
        ([("2020", 12, 1), ("2020", 24, 2)], {"grain": "year"}, "no two ages are consecutive"),
        ([("2024-01", 1, 1)], {"cumulative": True}, "starts at age 1"),
        (PADDED, {}, "leave them empty"),
    ],
)
def test_a_misfit_is_refused(read, cells, keys, message):
    [row] = read(cells, **keys)
    assert row["problem"].startswith("attrition_cohorts: ")
    assert message in row["problem"]


def test_what_only_looks_like_a_misfit_is_read(read):
    sparse = [(f"2024-0{m}-01", age, 1) for m in (1, 4, 7) for age in range(9 - m)]
    assert len(read(sparse)) == len(sparse)
    assert len(read(PADDED, as_of="2024-03-31")) == len(PADDED)
    assert read([]) == []


def test_a_triangle_beside_activity_is_refused():
    with pytest.raises(InputError, match="cannot be given with any of them"):
        Settings.from_variables({"attrition_cohorts": "a.csv", "attrition_activity": "b.csv"})
