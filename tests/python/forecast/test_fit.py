import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pytest
from forecast.forecast_cases import cells_of, fit, forecast, from_square, of_kind, renamed, simulate
from numpy.testing import assert_allclose
from threadpoolctl import threadpool_limits

from attrition import small_segments
from attrition.forecast.rows import KINDS, SCHEMA

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

RATIOS = ["conversion_rate", "revenue_per_payer"]


def own_totals(result):
    return of_kind(result, "total").dropna(subset="segment")


def by_cohort(result, metric, horizon):
    found = of_kind(result, "cohort_forecast")
    return found[found.metric == metric].forecast.to_numpy().reshape(-1, horizon)


@pytest.mark.parametrize("seed", range(36))
def test_any_history_gives_a_complete_and_coherent_forecast(seed):
    random = np.random.default_rng(seed)
    periods, horizon = [2, 3, 4, 5, 8, 16][seed % 6], int(random.choice([1, 4, 10]))
    squares = simulate(seed, periods, random.choice([0, 2, 10, 500]))
    squares["paying_customers"][-1, 0] = squares["orders"][-1, 0] = 1
    squares["revenue"] -= (random.random((periods, periods)) < random.choice([0, 0.1, 0.9])) * 900
    cohorts = [c for c in range(periods) if c in (0, periods - 1) or random.random() < 0.7]
    first_period, is_triangle = random.choice([0, periods // 2]), seed % 5 == 0
    cells = cells_of(squares, cohorts, seed % 4 == 0, first_period, is_triangle)
    result = fit(cells, horizon=horizon, grain=random.choice(["week", "month", "quarter", "year"]))

    found = of_kind(result, "cohort_forecast")
    assert len(found) == 6 * len(cohorts) * horizon
    assert (found.cohort_index + found.age == periods - 1 + found.horizon).all()
    for kind in ("cohort_forecast", "total", "summary"):
        rows = of_kind(result, kind)
        assert np.isfinite(rows[["forecast", "lower_bound", "upper_bound"]]).all(axis=None)
        assert rows.forecast.between(rows.lower_bound, rows.upper_bound).all()
        assert (rows.lower_bound[~rows.metric.str.contains("revenue")] >= 0).all()
        for column in ("forecast", "lower_bound", "upper_bound"):
            payers, active = (
                rows[rows.metric == m][column].to_numpy()
                for m in ("paying_customers", "active_customers")
            )
            assert (payers <= active + 1e-9).all()

    wide = found.pivot(index=["cohort_index", "horizon"], columns="metric", values="forecast")
    size = squares["active_customers"][wide.index.get_level_values(0), 0]
    assert is_triangle or (wide.active_customers <= size).all()
    assert (wide.orders >= wide.paying_customers).all()
    assert_allclose(wide.conversion_rate * wide.active_customers, wide.paying_customers)

    totals = own_totals(result).query("metric not in @RATIOS and metric != 'total_revenue'")
    totals = totals.set_index(["metric", "horizon"])
    summed = found.groupby(["metric", "horizon"]).forecast.sum()
    assert_allclose(totals.existing_cohorts, summed[totals.index])
    assert_allclose(totals.existing_cohorts + totals.new_cohorts, totals.forecast)


def test_segments_sum_to_the_whole_whose_interval_is_narrower_than_theirs_added():
    first, second = cells_of(simulate(0, 12, 50)), cells_of(simulate(1, 12, 90), range(5, 12))
    both = pa.concat_tables([first, renamed(second, "o'ther")])
    result = fit(both.take(np.random.default_rng(0).permutation(len(both))))
    assert result.equals(fit(both))
    summary = of_kind(result, "summary").assign(width=lambda s: s.upper_bound - s.lower_bound)
    whole = summary[summary.segment.isna()].set_index("metric")
    parts = summary[summary.segment.notna()].groupby("metric")
    assert whole.forecast.revenue == pytest.approx(parts.forecast.sum().revenue)
    assert parts.width.max().revenue < whole.width.revenue < parts.width.sum().revenue
    spend = whole.forecast.revenue / whole.forecast.paying_customers
    assert whole.forecast.revenue_per_payer == pytest.approx(spend)
    last_year = first.filter(pc.field("metric") == "revenue")["value"].to_numpy().sum()
    assert summary.query(
        "segment == 'all' and metric == 'revenue'"
    ).previous.item() == pytest.approx(last_year)


def test_a_segment_that_began_late_counts_in_the_previous_total():
    old, young = (cells_of(simulate(0, 14, 50), cohorts) for cohorts in (None, range(10, 14)))
    both = pa.concat_tables([old, renamed(young, "young")])
    summary = of_kind(fit(both), "summary").query("metric == 'revenue'")
    cells = both.to_pandas().query("metric == 'revenue' and cohort_index + age >= 2")
    assert summary.previous[summary.segment.isna()].item() == pytest.approx(cells.value.sum())
    assert of_kind(fit(both, horizon=15), "summary").previous.isna().all()


def test_the_number_of_threads_changes_no_bit():
    cells = cells_of({"seats": simulate(0, 40, 50)["orders"]}, is_triangle=True)
    with threadpool_limits(1):
        alone = fit(cells)
    with threadpool_limits(2):
        assert fit(cells).equals(alone)


@pytest.mark.parametrize("unit", [1e-4, 1e6])
def test_a_triangle_of_any_metric_is_forecast_the_same_in_any_unit(unit):
    square = simulate(0, 10, 80)["revenue"]
    result = fit(cells_of({"seats": square, "scaled": square * unit}, is_triangle=True))
    summary = of_kind(result, "summary").dropna(subset="segment").set_index("metric")
    columns = ["existing_cohorts", "new_cohorts", "lower_bound", "upper_bound"]
    assert_allclose(summary[columns].loc["scaled"], summary[columns].loc["seats"] * unit, rtol=1e-5)


def test_one_cohort_is_forecast_with_no_new_ones():
    result = fit(cells_of(simulate(0, 14, 50), cohorts=[0]))
    totals = of_kind(result, "total").query("metric == 'revenue'")
    assert (totals.new_cohorts == 0).all()
    assert ((totals.lower_bound < totals.forecast) & (totals.forecast < totals.upper_bound)).all()
    assert of_kind(result, "note").empty


def test_without_revenue_there_is_no_revenue_per_payer():
    squares = simulate(0, 14, 50)
    for metric in ("paying_customers", "orders", "revenue"):
        squares[metric] *= 0
    result = fit(cells_of(squares))
    for kind in ("cohort_forecast", "total", "summary"):
        found = of_kind(result, kind)
        assert "revenue_per_payer" not in set(found.metric)
        assert (found.query("metric == 'revenue'")[["forecast", "upper_bound"]] == 0).all(axis=None)
    assert of_kind(result, "note").reason.item().startswith("No forecast of revenue_per_payer")


def test_a_ratio_without_its_parts_has_no_totals():
    cells = cells_of({"conversion_rate": np.full((14, 14), 0.4)}, is_triangle=True)
    result = fit(cells)
    assert_allclose(of_kind(result, "cohort_forecast").forecast, 0.4, rtol=0.01)
    assert of_kind(result, "total").empty
    assert of_kind(result, "note").reason.item().startswith("No totals of conversion_rate")


def test_fewer_than_two_complete_periods_give_only_a_note():
    cells = cells_of(simulate(0, 1, 50))
    assert fit(cells)["kind"].to_pylist() == ["note"]
    unfinished = cells.set_column(3, "is_complete", pa.array([False] * 4))
    assert fit(unfinished)["kind"].to_pylist() == ["note"]
    assert fit(cells.slice(0, 0)).equals(SCHEMA.empty_table())


def test_no_forecast_until_a_complete_period_shows_new_customers():
    cells = cells_of(simulate(0, 2, 50))
    is_second = pc.equal(pc.add(cells["cohort_index"], cells["age"]), 1)
    after_a_partial_period = cells.set_column(3, "is_complete", is_second)
    assert fit(after_a_partial_period)["kind"].to_pylist() == ["note"]


def test_several_opening_cohorts_teach_nothing_about_arrivals():
    sizes = np.array([300, 300, 300, 20, 20, 20, 20])
    cells = cells_of({"active_customers": np.outer(sizes, np.ones(7))})
    is_opening = pc.less(cells["cohort_index"], 3)
    result = fit(cells.set_column(4, "is_opening_cohort", is_opening), horizon=1)
    assert own_totals(result).new_cohorts.item() == pytest.approx(20, rel=0.15)
    # Three periods must follow the last of them before a replay could have known it for one.
    assert set(of_kind(result, "backtest").origin_index) == {5}


def test_pins_and_handovers_replace_the_default():
    squares = simulate(0, 10, 400)
    result = fit(
        cells_of(squares),
        horizon=3,
        forecast_pins={
            "active_customers": "decay_pooled_all",
            "revenue_per_payer": "level_power_12",
            "orders": "sbg",
        },
        forecast_handovers={"paying_customers": {"age": 6, "method": "carry_flat"}},
    )
    active = forecast(from_square(squares["active_customers"]), "decay_pooled_all", 3)
    assert_allclose(by_cohort(result, "active_customers", 3), active)
    spend = forecast(
        from_square(squares["revenue"] / squares["paying_customers"]), "level_power_12", 3
    )
    assert_allclose(by_cohort(result, "revenue_per_payer", 3), spend)
    assert_allclose(by_cohort(result, "paying_customers", 3)[0], squares["paying_customers"][0, 9])
    assert of_kind(result, "note").reason.str.startswith("orders is pinned to sbg").sum() == 1
    methods = (
        of_kind(result, "score").query("comparison == 'strategy' and metric == 'revenue'").method
    )
    assert {"pinned", "combined"} & set(methods) == {"pinned"}


def test_a_metric_can_follow_the_winner_of_the_grid():
    squares = simulate(0, 10, 400)
    result = fit(cells_of(squares), horizon=3, forecast_pins={"revenue": "per_metric"})
    winner = of_kind(result, "winner").set_index("metric").specification.revenue
    assert_allclose(
        by_cohort(result, "revenue", 3), forecast(from_square(squares["revenue"]), winner, 3)
    )


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"forecast_pins": {"revenu": "apc"}}, "there is no metric revenu"),
        ({"forecast_pins": {"revenue": "decay_pool"}}, "Did you mean decay_pooled_12?"),
        ({"forecast_pins": {"revenue": "apc", "revenue_per_payer": "per_metric"}}, "Keep one"),
        ({"forecast_handovers": {"conversion_rate": {"age": 3}}}, "is a ratio"),
        (
            {
                "forecast_handovers": {
                    "active_customers": {"age": 3, "method": "active_times_conversion"}
                }
            },
            "needs active_customers as another metric",
        ),
    ],
)
def test_a_mistaken_override_is_explained(settings, message):
    assert message in fit(cells_of(simulate(0, 3, 9)), **settings)["problem"][0].as_py()


def test_the_order_in_which_handovers_are_written_changes_nothing():
    cells = cells_of(simulate(0, 10, 400))
    handovers = {
        "revenue": {"age": 3, "method": "active_times_conversion"},
        "active_customers": {"age": 3, "method": "carry_flat"},
    }
    for written in (handovers, dict(reversed(handovers.items()))):
        result = fit(cells, horizon=3, forecast_handovers=written)
        # The oldest cohort keeps its active customers, and so its revenue.
        oldest = by_cohort(result, "revenue", 3)[0]
        assert_allclose(oldest, simulate(0, 10, 400)["revenue"][0, 9])


def test_among_many_segments_a_small_one_loses_only_its_comparisons(monkeypatch):
    sizes = {"large": 200, "small": 20}
    cells = pa.concat_tables(renamed(cells_of(simulate(0, 7, n)), s) for s, n in sizes.items())
    few = fit(cells, horizon=2)
    monkeypatch.setattr(small_segments, "MANY_SEGMENTS", 1)
    many = fit(cells, horizon=2)
    for kind in KINDS.keys() - {"score", "winner", "family_win", "note"}:
        assert of_kind(many, kind).equals(of_kind(few, kind))
    assert set(of_kind(many, "winner").segment) == {"large"}
    notes = of_kind(many, "note")
    assert list(notes.segment[notes.reason.str.startswith("Too few customers")]) == ["small"]

    # What forecast__choices reads stays.
    before, after = (
        of_kind(each, "score").query("segment == 'small'").set_index(["metric", "origin_index"])
        for each in (few, many)
    )
    assert set(after.method) == {"floor", "combined"}
    for method, kept in after.groupby("method"):
        full = before[(before.comparison == "strategy") & (before.method == method)]
        assert set(kept.index) == {each for each in full.index if each[0] not in RATIOS}
        assert_allclose(kept.error_of_totals, full.error_of_totals[kept.index])
