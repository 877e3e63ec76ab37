import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pytest
from forecast.forecast_cases import published
from numpy.testing import assert_allclose
from scipy import stats

from attrition.forecast.cells import read_history


def test_every_demo_cohort_has_every_metric_and_horizon(demo):
    assert demo.status("forecast__cohorts") == "success"
    counts = demo.query("""
        select count(forecast) as forecasts, count(upper - lower) as intervals
        from (select distinct segment, cohort from cohorts__panel where is_complete)
        left join forecast__cohorts using (segment, cohort)
        where metric is distinct from 'mrr'
        group by segment, cohort
    """)
    assert len(counts) > 48
    assert (counts == 6 * 12).all(axis=None)
    choices = demo.query("from forecast__choices where metric != 'mrr'")
    assert len(choices) == 3 * 4
    assert choices.loss.mean() < choices.floor_loss.mean()
    assert len(demo.query("from forecast__weights where candidate = 'sbg'")) == 2 * 4


def test_cohorts_sum_to_totals_and_totals_to_the_summary(demo):
    def sums(table, column, condition="true"):
        return demo.query(f"""
            select sum({column}) from {table}
            where metric not in ('conversion_rate', 'revenue_per_payer', 'total_revenue')
                and {condition}
            group by metric order by metric
        """)

    assert_allclose(
        sums("forecast__cohorts", "forecast"), sums("forecast__totals", "existing_cohorts")
    )
    for rows in ("is_all_segments", "not is_all_segments"):
        assert_allclose(
            sums("forecast__summary", "forecast", rows), sums("forecast__totals", "forecast")
        )
    for column in ("forecast", "existing_cohorts"):
        assert_allclose(sums("forecast__overall", column), sums("forecast__totals", column))
    joining = [
        sums(f"forecast__{t}", "new_customers", "metric = 'orders'") for t in ("overall", "totals")
    ]
    assert_allclose(*joining)
    last = demo.query("""
        select last_period_forecast, last_period_lower, last_period_upper,
            overall.forecast, overall.lower, overall.upper
        from forecast__summary join forecast__overall as overall using (metric)
        where is_all_segments and period = last_period
    """).to_numpy()
    assert len(last) == 8
    assert_allclose(last[:, :3], last[:, 3:])


@pytest.mark.parametrize(
    ("table", "keys", "methods"),
    [
        ("forecast_grid__selection_strategies", "metric", 8),
        ("deep_age__deep_age_methods", "metric", 5 * 7),
        ("forecast_grid__window_by_horizon", "metric, horizon", 5),
    ],
)
def test_methods_are_compared_on_the_same_cells(demo, table, keys, methods):
    found = demo.query(f"""
        select count(wape) as methods, count(distinct (cells, excluded_cells)) as cell_sets
        from {table} group by segment, {keys}
    """)
    assert set(zip(found.methods, found.cell_sets, strict=True)) == {(methods, 1)}


def test_error_measures_and_margins_agree_with_scipy(demo):
    by_origin = (
        demo.query("""
        select segment, unnest(score) from main_internal.forecast_fit
        where score.comparison = 'strategy'
    """)
        .set_index(["segment", "metric", "method"])
        .sort_index()
    )
    strategies = demo.query("from forecast_grid__selection_strategies where strategy != 'floor'")
    assert strategies.is_margin_resolved.nunique() == 2
    for row in strategies.itertuples():
        own, floor = (by_origin.loc[row.segment, row.metric, m] for m in (row.strategy, "floor"))
        gains = floor.absolute_error.to_numpy() - own.absolute_error.to_numpy()
        sums = own.sum(numeric_only=True)
        assert row.mape == pytest.approx(sums.percentage_error / (sums.cells - sums.zero_cells))
        expected = np.array([sums.absolute_error, sums.error, gains.sum()]) / sums.absolute_actual
        assert_allclose([row.wape, row.bias, row.margin], expected, atol=1e-9)
        # Each origin's gain is taken as a sum of independent gains, one for each period it awaits.
        periods = np.arange(own.origin_index.min(), own.last_index.max()) + 1
        awaits = (own[["origin_index"]].to_numpy() < periods) & (
            periods <= own[["last_index"]].to_numpy()
        )
        shared, count = awaits * 1.0 @ awaits.T, len(gains)
        inflation = shared.sum() * (count - 1) / (count * np.trace(shared) - shared.sum())
        t = stats.ttest_1samp(gains, 0).statistic / np.sqrt(inflation) if gains.any() else 0
        assert inflation > 2
        assert row.is_margin_resolved == (abs(t) > stats.t.ppf(0.975, count - 1))


def test_a_method_that_explodes_is_scored_and_stops_nothing(demo):
    sql = (
        demo.folder / "target/compiled/attrition/models/forecast/steps/forecast_scores.sql"
    ).read_text()
    exploded = """(
        select * replace (if(score.method = 'pooled_decay', struct_update(
            score, percentage_error := 1e44, absolute_error := 'infinity'::double
        ), score) as score) from main_internal.forecast_fit
    )"""
    scores = demo.query(sql.replace('"attrition"."main_internal"."forecast_fit"', exploded))
    scores = scores[scores.method == "pooled_decay"]
    assert scores.mape.min() > 1e30
    assert np.isfinite(scores[["wape", "margin"]]).all(axis=None)


def test_backtests_agree_with_the_panel_the_summary_and_the_coverage_table(online_retail):
    backtests = online_retail.query("""
        select backtests.*, happened
        from forecast__backtests as backtests
        join (select period, sum(revenue) as happened from cohorts__panel group by 1) using (period)
        where metric = 'revenue'
    """)
    assert_allclose(backtests.actual, backtests.happened)
    summary = online_retail.query("from forecast__summary where metric = 'revenue'")
    error = (backtests.forecast - backtests.actual).abs().sum() / backtests.actual.sum()
    assert summary.backtest_wape.item() == pytest.approx(error)
    year = backtests.groupby("origin").filter(lambda each: len(each) == 12).groupby("origin")
    for method, name in [("forecast", "backtest"), *((m, m) for m in ("last_three", "last_year"))]:
        error = (backtests[method] - backtests.actual).abs().sum() / backtests.actual.sum()
        assert summary[f"{name}_wape"].item() == pytest.approx(error)
        error = (year[method].sum() - year.actual.sum()).abs().sum() / year.actual.sum().sum()
        assert summary[f"{name}_sum_error"].item() == pytest.approx(error)
    months = online_retail.query("select period, sum(revenue) as r from cohorts__panel group by 1")
    months = months.set_index("period").r.sort_index()
    for row in backtests.itertuples():
        assert row.last_three == pytest.approx(months[: row.origin][-3:].mean())
        year_before = months.get(row.period - pd.DateOffset(years=1), months[row.origin])
        assert row.last_year == pytest.approx(year_before)
    assert (summary.segment.item(), summary.backtest_origins.item()) == ("all", 9)
    coverage = online_retail.query(
        "from forecast__coverage where metric = 'revenue' and scope = 'period'"
    )
    held = backtests.actual.between(backtests.lower, backtests.upper)
    assert coverage.coverage.item() == pytest.approx(held.mean())


def test_online_retail_is_forecast_from_its_last_complete_month(online_retail):
    months = online_retail.query("""
        select period, count(*) as cohorts, min(age) as youngest, max(age) as oldest
        from forecast__cohorts where metric = 'revenue' group by period order by period
    """)
    assert list(months.period) == list(pd.date_range("2011-12-01", periods=12, freq="MS"))
    assert set(months.cohorts) == {24}
    assert list(months.youngest) == list(range(1, 13))
    assert list(months.oldest) == list(range(24, 36))


def test_sql_and_python_guard_the_same_ratios(demo, online_retail):
    for built in (demo, online_retail):
        counts = built.query("""
            select choices.guarded_ratios as in_python, sum(ages.guarded_ratios) as in_sql
            from forecast__choices as choices
            left join deep_age__deep_age_diagnostics as ages using (segment, metric)
            group by segment, metric, in_python
        """)
        assert counts.in_python.sum() > 0
        assert counts.in_python.tolist() == counts.in_sql.tolist()


def test_survivors_are_those_not_churned_when_the_period_began(demo):
    found = demo.query("""
        select survivors, (
            select count(*) from main_internal.stg_customers as customers
            where (customers.segment, customers.cohort_index) = (cells.segment, cells.cohort_index)
                and coalesce(date_diff('month', cohort, churned_on) >= age, true)
        ) as expected
        from main_internal.forecast_history as cells where metric = 'active_customers'
    """)
    assert found.survivors.nunique() > 20
    assert found.survivors.tolist() == found.expected.tolist()


def test_online_retail_is_forecast_within_a_tenth_through_its_autumn_peak(online_retail):
    cells = pa.table(online_retail.query("from main_internal.forecast_history"))
    periods = pc.add(cells["cohort_index"], cells["age"])
    history, _ = read_history(cells, pc.max(periods.filter(cells["is_complete"])).as_py())
    errors = {"active_customers": [], "revenue": []}
    for back in (8, 7, 6):
        origin = history.metrics["revenue"].origin - back
        forecasts = published(history.as_of(origin)).outlook.cohorts
        for metric, found in errors.items():
            actual = history.metrics[metric].outcomes(origin, back).sum(axis=0)
            found.append(np.abs(forecasts[metric].sum(axis=0)[:back] - actual).sum() / actual.sum())
    assert np.mean(list(errors.values()), axis=1).max() <= 0.10


@pytest.fixture(scope="module")
def weekly(build, tmp_path_factory):
    """Twelve weeks and two days. In `steady`, two customers join each week and pay 10 a week."""
    weeks = pd.date_range("2024-01-01", periods=13, freq="7D")
    rows = [
        ("steady", f"{born}-{each}", week, 10)
        for born in range(13)
        for each in range(2)
        for week in weeks[born:]
    ]
    rows += [("young", "y", weeks[11], 5), ("unborn", "u", weeks[12] + pd.Timedelta(days=1), 5)]
    rows += [("steady", None, weeks[3], 122)]
    path = tmp_path_factory.getbasetemp() / "weekly.csv"
    frame = pd.DataFrame(rows, columns=["segment", "customer_id", "occurred_at", "revenue"])
    frame.to_csv(path, index=False)
    variables = {"attrition_activity": {"path": str(path)}, "attrition_grain": "week"}
    # Or such regular payments would be forecast as contracts.
    variables["attrition_billing"] = "none"
    return build(
        variables, "+forecast__cohorts +forecast__summary +forecast_notes +forecast_previous"
    )


def test_a_weekly_forecast_and_its_notes(weekly):
    assert weekly.returncode == 0, weekly.output
    steady = weekly.query("from forecast__cohorts where segment = 'steady' and metric = 'revenue'")
    assert len(steady) == 12 * 52
    assert_allclose(steady.forecast, 20, rtol=0.02)
    assert steady.period.min() == pd.Timestamp("2024-03-25")
    notes = weekly.query("from main_internal.forecast_notes where reason like 'No forecast%'")
    assert set(notes.segment) == {"unborn"}
    young = weekly.query("from forecast__cohorts where segment = 'young' and metric = 'revenue'")
    assert_allclose(young.forecast, 5, rtol=0.3)
    previous = weekly.query("""
        from main_internal.forecast_previous where metric = 'revenue' order by period_index
    """)
    assert list(previous.segment) == ["steady"] * 52
    assert_allclose(previous[["existing_cohorts", "next_cohort"]], [[220, 20]] * 52, rtol=0.1)


def test_the_revenue_headline_carries_the_share_with_no_customer(weekly):
    summary = weekly.query("from forecast__summary where metric = 'revenue' and is_all_segments")
    assert summary.forecast.item() == pytest.approx(20 * sum(range(13, 65)), rel=0.1)
    assert summary.share_without_customer.item() == pytest.approx(122 / (1830 + 122))
    shares = weekly.query("""
        select share_without_customer from forecast__summary
        where metric = 'total_revenue' and not is_all_segments order by segment
    """)
    assert_allclose(shares.share_without_customer, [122 / (1820 + 122), 0])
