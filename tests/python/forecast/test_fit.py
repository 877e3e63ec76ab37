import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pytest
from forecast.forecast_cases import MAX_RATIO, SEED, panel, simulate
from numpy.testing import assert_allclose

from attrition.forecast.fit import fit_forecasts
from attrition.forecast.rows import SCHEMA

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def fit(cells, horizon=6):
    return fit_forecasts(cells, SEED, horizon, MAX_RATIO)


def of_kind(table, kind):
    return pd.DataFrame(table.filter(pc.field("kind") == kind)[kind].to_pylist())


@pytest.mark.parametrize("seed", range(40))
def test_any_history_gives_a_complete_and_coherent_forecast(seed):
    random = np.random.default_rng(seed)
    periods, horizon = [1, 2, 3, 5, 9, 30][seed % 6], int(random.choice([1, 4, 15]))
    squares = simulate(seed, periods, random.choice([0, 2, 10, 500]))
    squares["paying_customers"][-1, 0] = squares["orders"][-1, 0] = 1
    squares["revenue"] -= (random.random((periods, periods)) < random.choice([0, 0.1, 0.9])) * 900
    cohorts = [c for c in range(periods) if c == periods - 1 or random.random() < 0.7]
    first_period = random.choice([0, periods // 2])
    cells = panel(squares, cohorts, opening=seed % 4 == 0, first_period=first_period)

    found = of_kind(fit(cells, horizon), "cohort_forecast")
    assert len(found) == 6 * len(cohorts) * horizon
    assert np.isfinite(found.forecast).all()
    assert (found.cohort_index + found.age == periods - 1 + found.horizon).all()
    bounded = found.dropna().astype({"lower_bound": float, "upper_bound": float})
    assert np.isfinite(bounded[["lower_bound", "upper_bound"]]).all(axis=None)
    assert bounded.forecast.between(bounded.lower_bound, bounded.upper_bound).all()
    assert (bounded.lower_bound[~bounded.metric.str.startswith("revenue")] >= 0).all()

    wide = found.pivot(index=["cohort_index", "horizon"], columns="metric", values="forecast")
    size = squares["active_customers"][wide.index.get_level_values(0), 0]
    assert (wide.active_customers <= size).all()
    assert wide.paying_customers.between(0, wide.active_customers).all()
    assert (wide.orders >= wide.paying_customers).all()
    assert_allclose(wide.conversion_rate * wide.active_customers, wide.paying_customers)
    paid = wide[(wide.paying_customers > 0) | (wide.revenue >= 0)]
    assert_allclose(paid.revenue_per_payer * paid.paying_customers, paid.revenue)


def test_row_order_and_other_segments_change_nothing():
    cells = panel(simulate(0, 12, 50))
    other = panel(simulate(1, 7, 9))
    other = other.set_column(0, "segment", pa.array(["o'ther"] * len(other)))
    both = pa.concat_tables([cells, other])
    shuffled = both.take(np.random.default_rng(0).permutation(len(both)))
    assert fit(shuffled).filter(pc.field("segment") == "all").equals(fit(cells))


def test_one_period_is_carried_forward_with_notes_and_no_interval():
    squares = simulate(0, 1, 50)
    result = fit(panel(squares))
    revenue = of_kind(result, "cohort_forecast").query("metric == 'revenue'")
    assert_allclose(revenue.forecast, squares["revenue"].item())
    assert revenue.lower_bound.isna().all()
    reasons = " ".join(of_kind(result, "note").reason)
    assert "one complete period" in reasons
    assert "No interval" in reasons


def test_six_periods_are_enough_for_intervals():
    result = fit(panel(simulate(0, 6, 50), cohorts=[0]))
    assert of_kind(result, "cohort_forecast").notna().all(axis=None)
    assert of_kind(result, "note").empty


def test_without_revenue_there_is_no_revenue_per_payer():
    squares = simulate(0, 8, 50)
    for metric in ("paying_customers", "orders", "revenue"):
        squares[metric] *= 0
    result = fit(panel(squares))
    found = of_kind(result, "cohort_forecast")
    assert "revenue_per_payer" not in set(found.metric)
    assert (found.query("metric == 'revenue'")[["forecast", "upper_bound"]] == 0).all(axis=None)
    assert of_kind(result, "note").reason.item().startswith("No forecast of revenue_per_payer")


def test_no_complete_period_gives_only_a_note():
    cells = panel(simulate(0, 1, 50)).set_column(3, "is_complete", pa.array([False]))
    assert fit(cells)["kind"].to_pylist() == ["note"]
    assert fit(cells.slice(0, 0)).equals(SCHEMA.empty_table())
