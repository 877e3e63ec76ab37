"""Builds on ready-made triangles, and the diagnostics of triangles whose shape is known."""

import numpy as np
import pandas as pd
import pytest

DIAGNOSTICS = "+deep_age__deep_age_diagnostics +forecast_grid__source_evidence_by_age"
MONTHS = pd.period_range("2021-01", "2024-06", freq="M")
KNOWN_MONTHS = 40  # the as-of date falls in the next one


@pytest.fixture(scope="module")
def cells():
    random = np.random.default_rng(3)
    ages = np.arange(len(MONTHS))
    curves = {
        "exponential": lambda: 1e6 * 0.9**ages,
        "levels off": lambda: 1e6 * np.cumprod(np.minimum(0.3 + 0.1 * ages, 0.99)),
        "untidy": lambda: random.choice([-2, 0, 1, 4, 5, 9, 110], len(ages)),
    }
    return pd.DataFrame(
        [
            (metric, str(month), birth, age, value)
            for metric, curve in curves.items()
            for birth, month in enumerate(MONTHS)
            for age, value in enumerate(curve()[: len(MONTHS) - birth])
        ],
        columns=["metric", "cohort", "birth", "age", "value"],
    )


@pytest.fixture(scope="module")
def built(build, cells, tmp_path_factory):
    totals = cells.assign(value=cells.groupby(["metric", "cohort"]).value.cumsum().round(8))
    holes = pd.DataFrame(
        {"metric": "m", "cohort": "2021-01", "age": [0, 2, 3, 4], "value": [5, 9, 10, None]}
    )
    path = tmp_path_factory.mktemp("triangle") / "triangle.csv"
    rows = pd.concat([totals.assign(segment="full"), holes.assign(segment="holes")])
    rows.sample(frac=1, random_state=0).to_csv(path, index=False, float_format="%.8f")
    built = build(
        {
            "attrition_cohorts": {"path": str(path), "cumulative": True},
            "attrition_as_of": "2024-05-20",
        },
        select=f"{DIAGNOSTICS} +inputs__reconciliation cohort_notes",
    )
    assert built.returncode == 0, built.output
    return built


def test_a_missing_cell_is_unknown_and_every_row_is_accounted_for(built, cells):
    holes = built.query("from main_internal.cohort_cells where segment = 'holes'")
    assert dict(zip(holes.age, holes.value, strict=True)) == {0: 5, 3: 1}
    is_known = cells.birth + cells.age < KNOWN_MONTHS
    assert dict(built.query("select reason, row_count from inputs__reconciliation").values) == {
        "used": is_known.sum() + 2,
        "after_as_of": (~is_known).sum(),
        "no_value": 1,
        "follows_missing_cell": 1,
    }
    notes = built.query("from main_internal.cohort_notes")
    assert list(notes.segment) == ["holes"]


def test_diagnostics_follow_their_definitions(built, cells):
    rows = cells.query("metric == 'untidy' and birth + age < @KNOWN_MONTHS")
    rows = rows.assign(previous=rows.groupby("cohort").value.shift()).dropna()
    raw = (rows.value / rows.previous).where(rows.previous > 0)
    ratios = raw.where(raw <= 5).groupby(rows.age)
    expected = pd.DataFrame(
        {
            "cohorts": ratios.count(),
            "median_decay": ratios.median(),
            "share_growing": ratios.agg(lambda ratio: (ratio.dropna() > 1).mean()),
            "noise": ratios.std(),
            "guarded_ratios": (raw > 5).groupby(rows.age).sum(),
            "undefined_ratios": raw.isna().groupby(rows.age).sum(),
        }
    )
    found = built.query("from deep_age__deep_age_diagnostics where metric = 'untidy' order by age")
    np.testing.assert_allclose(found[expected.columns], expected, atol=1e-12)
    assert raw.max() == 110


def test_the_flattening_age_is_where_the_ratio_stops_climbing(built):
    found = built.query("from deep_age__deep_age_diagnostics").groupby("metric").first()
    assert found.flattening_age[["exponential", "levels off"]].tolist() == [1, 7]
    assert found.plateau_decay[["exponential", "levels off"]].tolist() == pytest.approx([0.9, 0.99])


def test_evidence_crosses_halfway_up_a_full_triangle(built):
    found = built.query("from forecast_grid__source_evidence_by_age where metric = 'untidy'")
    readings = found.pivot_table(index="age", columns="source", values="readings")
    assert readings.own_readings.tolist() == list(range(1, KNOWN_MONTHS + 1))
    assert readings.prior_cohorts.tolist() == list(range(KNOWN_MONTHS - 1, -1, -1))
    assert set(found.crossing_age) == {19}


def test_the_raa_triangle_keeps_its_published_factors(build, shared_data):
    folder = shared_data / "published/raa"
    built = build(
        {
            "attrition_cohorts": {
                "path": str(folder / "triangle.csv"),
                "columns": {"cohort": "origin", "value": "cumulative"},
                "cumulative": True,
            },
            "attrition_grain": "year",
        }
    )
    assert built.returncode == 0, built.output
    cells = built.query("from cohorts__triangle")
    totals = cells.pivot_table(index="cohort", columns="age", values="value").cumsum(axis=1)
    factors = [
        totals[age + 1].sum() / totals[age][totals[age + 1].notna()].sum() for age in range(9)
    ]
    published = pd.read_csv(folder / "published.csv").query("quantity == 'factor'")
    assert factors == pytest.approx(published.value.tolist(), abs=1e-6)
    assert set(built.query("from forecast__cohorts").period) == {pd.Timestamp("1991-01-01")}
