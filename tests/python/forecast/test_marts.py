import duckdb
import pandas as pd
import pytest
import yaml
from builds import PROJECT
from numpy.testing import assert_allclose


def test_every_demo_cohort_has_every_metric_and_horizon(demo):
    assert demo.status("forecast__cohorts") == "success"
    counts = demo.query("""
        select count(forecast) as forecasts, count(upper - lower) as intervals
        from (select distinct segment, cohort from cohorts__panel where is_complete)
        left join forecast__cohorts using (segment, cohort)
        group by segment, cohort
    """)
    assert len(counts) > 48
    assert (counts == 6 * 12).all(axis=None)
    assert len(demo.query("select * from forecast__choices where loss <= floor_loss")) == 2 * 4


def test_online_retail_is_forecast_from_its_last_complete_month(online_retail):
    months = online_retail.query("""
        select period, count(*) as cohorts, min(age) as youngest, max(age) as oldest
        from forecast__cohorts where metric = 'revenue' group by period order by period
    """)
    assert list(months.period) == list(pd.date_range("2011-12-01", periods=12, freq="MS"))
    assert set(months.cohorts) == {24}
    assert list(months.youngest) == list(range(1, 13))
    assert list(months.oldest) == list(range(24, 36))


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
    path = tmp_path_factory.getbasetemp() / "weekly.csv"
    frame = pd.DataFrame(rows, columns=["segment", "customer_id", "occurred_at", "revenue"])
    frame.to_csv(path, index=False)
    variables = {"attrition_activity": {"path": str(path)}, "attrition_grain": "week"}
    return build(variables, "+forecast__cohorts +forecast_notes")


def test_a_weekly_forecast_and_its_notes(weekly):
    assert weekly.returncode == 0, weekly.output
    steady = weekly.query("from forecast__cohorts where segment = 'steady' and metric = 'revenue'")
    assert len(steady) == 12 * 52
    assert_allclose(steady[["forecast", "lower", "upper"]], 20)
    assert steady.period.min() == pd.Timestamp("2024-03-25")
    notes = weekly.query("from main_internal.forecast_notes")
    assert set(notes.segment) == {"young", "unborn"}


@pytest.mark.parametrize(
    "damage",
    [
        "null as forecast",
        "forecast + 1 as lower",
        "-1 as lower",
        "'conversion_rate' as metric",
    ],
)
def test_the_range_check_catches(damage):
    model = yaml.safe_load((PROJECT / "models/forecast/forecast__cohorts.yml").read_text())
    conditions = model["models"][0]["data_tests"][-1]["attrition.holds"]["arguments"]["conditions"]
    sound = "select 'orders' as metric, 1 as period, 5 as forecast, 4 as lower, 7 as upper"
    holds = " and ".join(f"({condition})" for condition in conditions)
    assert duckdb.sql(f"select {holds} from ({sound})").fetchall() == [(True,)]
    damaged = f"select * replace ({damage}) from ({sound})"
    assert duckdb.sql(f"select {holds} from ({damaged})").fetchall() == [(False,)]
