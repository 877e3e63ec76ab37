"""Segments and the company, backtests against builds, and forecasts made from contracts."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pytest
from forecast.forecast_cases import cells_of, fit, of_kind, renamed, simulate
from numpy.testing import assert_allclose

from attrition.forecast.published.reconciliation import company_total, share_out

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

METRICS = ("active_customers", "revenue")
BOUNDED = ["forecast", "lower_bound", "upper_bound"]
NOW = 15


def squares_of(seed, size, first_cohort=0):
    squares = simulate(seed, NOW + 1, size)
    return {m: squares[m] * (np.arange(NOW + 1) >= first_cohort)[:, None] for m in METRICS}


# A large segment, a small one that begins late, and one born in the latest period.
SEGMENTS = {"large": (0, 200, 0), "small": (1, 4, 9), "newborn": (2, 20, NOW)}
CELLS = pa.concat_tables(
    renamed(cells_of(squares_of(*given), range(given[2], NOW + 1)), name)
    for name, given in SEGMENTS.items()
)


def until(cells, origin):
    return cells.filter(pc.field("cohort_index") + pc.field("age") <= origin)


@pytest.fixture(scope="module")
def company():
    return fit(CELLS, horizon=6)


def test_the_company_is_the_sum_of_its_segments_and_does_not_depend_on_the_cut(company):
    summed = {m: sum(squares_of(*each)[m] for each in SEGMENTS.values()) for m in METRICS}
    uncut = of_kind(fit(cells_of(summed), horizon=6), "total").dropna(subset="segment")
    totals = of_kind(company, "total")
    assert set(totals.segment.dropna()) == set(SEGMENTS)
    keys = ["metric", "horizon"]
    whole = totals[totals.segment.isna()].set_index(keys).sort_index()
    parts = ["forecast", "existing_cohorts", "new_cohorts", "new_customers"]
    assert_allclose(totals.dropna(subset="segment").groupby(keys)[parts].sum(), whole[parts])
    assert_allclose(whole.forecast, uncut.set_index(keys).sort_index().forecast, rtol=0.002)
    cohorts = of_kind(company, "cohort_forecast").groupby(["segment", *keys]).forecast.sum()
    by_segment = totals.dropna(subset="segment").set_index(["segment", *keys])
    assert_allclose(by_segment.existing_cohorts[cohorts.index], cohorts)


def test_a_newborn_segment_ages_as_the_company_does(company):
    found = of_kind(company, "cohort_forecast")
    found = found.query("segment == 'newborn' and metric == 'active_customers'")
    size = squares_of(*SEGMENTS["newborn"])["active_customers"][NOW, 0]
    assert_allclose(found.forecast, size * 0.5 / np.sqrt(found.age + 1), rtol=0.25)


@pytest.mark.parametrize("origin", [5, 12, NOW - 1])
def test_a_backtest_is_the_forecast_of_a_build_made_at_its_origin(company, origin):
    then = fit(until(CELLS, origin), horizon=6)
    keys = ["segment", "metric", "horizon"]
    built = of_kind(then, "total").dropna(subset="segment").set_index(keys)
    replayed = of_kind(company, "backtest").query("origin_index == @origin")
    replayed = replayed.dropna(subset="segment").set_index(keys)
    assert len(replayed) == (built.index.get_level_values("horizon") <= NOW - origin).sum()
    assert_allclose(replayed[BOUNDED], built.loc[replayed.index, BOUNDED], rtol=1e-9)
    if origin == NOW - 1:
        previous = of_kind(company, "previous").set_index(keys)
        parts = ["existing_cohorts", "new_cohorts", "forecast"]
        assert_allclose(previous.loc[built.index, parts], built[parts], rtol=1e-9)
        first = previous.xs(1, level="horizon")
        assert_allclose(first.next_cohort, first.new_cohorts)
        later = previous.xs(6, level="horizon")
        assert later.next_cohort.between(0, later.new_cohorts / 6).all()


def test_the_least_certain_part_gives_way_and_none_turns_negative():
    parts, deviations = np.array([[100.0] * 3, [50] * 3]), np.array([[1.0] * 3, [9] * 3])
    shared = share_out(np.array([170, 30, 0]), parts, deviations)
    assert_allclose(shared, [[102, 30, 0], [68, 0, 0]], atol=1e-3)


def test_parts_add_up_to_a_loss():
    parts = np.array([[0.0, -10, -10, 30], [0, 20, -30, 10]])
    shared = share_out(np.array([-8, -25, -20, -4]), parts, np.zeros((2, 4)))
    assert_allclose(shared.sum(axis=0), [-8, -25, -20, -4])
    assert_allclose(shared[:, 1:3], [[-25, -5], [0, -15]])


def test_the_company_follows_its_segments_only_where_they_are_surer():
    own, parts = np.array([100.0]), np.array([[60.0], [60.0]])
    assert company_total(own, 10, parts, np.array([5.0, 5])) == 100
    assert company_total(own, 10, parts, np.array([2.5, 2.5])) == pytest.approx(115)


def contracts_of(segment, variance, origins=range(3, 10)):
    """Each cohort but the first keeps an MRR of 100, and 100 joins in each period."""
    rows = [
        {
            "segment": segment,
            "metric": "mrr",
            "origin_index": origin,
            "horizon": step,
            "cohort_index": cohort,
            "forecast": 100.0 * (step if cohort is None else 1),
            "variance": variance if cohort is None else None,
            "running_variance": variance * step**2 if cohort is None else None,
        }
        for origin in origins
        for step in (1, 2, 3)
        for cohort in (*range(1, origin + 1), None)
    ]
    return pa.Table.from_pylist(rows)


def subscribers(first_cohort):
    mrr = np.full((10, 10), 100.0)
    mrr[0] = first_cohort
    return cells_of({"active_customers": np.full((10, 10), 10), "mrr": mrr})


def test_contracts_are_published_as_they_are_and_never_narrowed():
    cells = pa.concat_tables(renamed(subscribers(0), name) for name in ("sure", "unsure"))
    contracts = pa.concat_tables([contracts_of("sure", 0.0), contracts_of("unsure", 400.0)])
    result = fit(cells, contracts=contracts, horizon=3)
    totals = of_kind(result, "total").query("metric == 'mrr'").fillna({"segment": "company"})
    sure, unsure, whole = (totals[totals.segment == n] for n in ("sure", "unsure", "company"))
    assert_allclose(sure[BOUNDED].T, [[1000, 1100, 1200]] * 3)
    assert_allclose(sure[["existing_cohorts", "new_cohorts"]].T, [[900] * 3, [100, 200, 300]])
    assert_allclose(whole.forecast, [2000, 2200, 2400])
    for each in (unsure, whole):
        assert_allclose(each.upper_bound - each.lower_bound, 2 * 1.2816 * 20, rtol=0.01)
    assert set(of_kind(result, "member").query("metric == 'mrr'").candidate) == {"contracts"}
    backtests = of_kind(result, "backtest").query("metric == 'mrr'")
    assert_allclose(backtests.forecast, backtests.actual)
    assert (backtests.last_three < backtests.actual).all()
    summary = of_kind(result, "summary").query("metric == 'mrr' and segment == 'sure'")
    assert summary.last_forecast.item() == 1200


def test_contracts_that_have_missed_get_a_range_and_a_pin_overrules_them():
    cells, contracts = subscribers(50), contracts_of("all", 0.0)
    totals = of_kind(fit(cells, contracts=contracts, horizon=3), "total").query("metric == 'mrr'")
    assert_allclose(totals.upper_bound - totals.lower_bound, 2 * 1.2816 * 50, rtol=0.01)
    pinned = fit(cells, contracts=contracts, horizon=3, forecast_pins={"mrr": "last_three"})
    assert_allclose(of_kind(pinned, "total").query("metric == 'mrr'").forecast, 850)
    weights = of_kind(pinned, "member").query("metric == 'mrr'")
    assert pd.Series(weights.weight.values, weights.candidate).to_dict() == {"last_three": 1}


@pytest.mark.parametrize("late", [4, 5, 8])
def test_triangles_that_begin_apart_add_up_to_their_company(late):
    first = cells_of({"seats": simulate(0, 10, 50)["orders"]}, [0, 1, 2, 6, 9], is_triangle=True)
    other = cells_of({"seats": simulate(1, 10, 50)["orders"]}, range(late, 10), is_triangle=True)
    totals = of_kind(fit(pa.concat_tables([first, renamed(other, "late")]), horizon=3), "total")
    by_segment = totals.dropna(subset="segment").groupby("horizon").forecast
    assert set(by_segment.count()) == {2}
    assert_allclose(by_segment.sum(), totals[totals.segment.isna()].forecast)
