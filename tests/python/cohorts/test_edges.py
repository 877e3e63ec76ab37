"""An export from 20 January to 9 am on 31 December, of businesses whose truth is known."""

import pandas as pd
import pytest

MONTHS = pd.date_range("2023-01-01", "2024-12-01", freq="MS")
JANUARY, FEBRUARY, DECEMBER = MONTHS[0], MONTHS[1], MONTHS[-1]
OLD, NEW, PRICE = 280, 14, 10


def bills(segment, moment):
    """NEW join and NEW leave each month, so OLD + NEW pay in every one."""
    return [
        (segment, f"{segment}{customer}", moment(month, customer), PRICE)
        for index, month in enumerate(MONTHS)
        for customer in range(index * NEW, index * NEW + OLD + NEW)
    ]


def on_own_day(month, customer):
    return month + pd.Timedelta(days=customer % 28, hours=6)


def at_month_end(month, customer):
    return month + pd.offsets.MonthEnd() + pd.Timedelta(hours=6 + customer % 12)


@pytest.fixture(scope="module")
def built(build, tmp_path_factory):
    one_old = [("tiny", "whale", month + pd.Timedelta(days=24), 900) for month in MONTHS]
    rows = pd.DataFrame(
        bills("own_day", on_own_day) + bills("month_end", at_month_end) + one_old,
        columns=["segment", "customer_id", "occurred_at", "revenue"],
    )
    path = tmp_path_factory.mktemp("edges") / "activity.csv"
    rows[rows.occurred_at.between("2023-01-20", "2024-12-31 08:59")].to_csv(path, index=False)
    marts = "growth_accounting customer_value revenue_retention retention"
    built = build(
        {"attrition_activity": str(path)},
        select=" ".join(f"+cohorts__{mart}" for mart in marts.split())
        + " +forecast__summary +edge_notes +churn_customers",
    )
    assert built.returncode == 0, built.output
    return built


def test_both_ends_are_incomplete_and_keep_their_rows(built):
    panel = built.query("from cohorts__panel")
    assert set(panel.period[~panel.is_complete]) == {JANUARY, DECEMBER}
    assert panel.revenue.sum() == built.query("from main_internal.loaded_activity").revenue.sum()
    notes = " ".join(built.query("from main_internal.edge_notes").reason)
    assert "begins on 2023-01-20" in notes
    assert "stops at 8:00 on 2024-12-31, while such days usually run to 17:00" in notes


def test_old_customers_are_opening_ones_whenever_they_first_appear(built):
    opening = built.query(
        "select distinct segment, cohort from cohorts__panel where is_opening_cohort"
    )
    assert set(opening.itertuples(index=False, name=None)) == {
        ("own_day", JANUARY),
        ("own_day", FEBRUARY),
        ("month_end", JANUARY),
        ("tiny", JANUARY),
    }
    growth = built.query(
        "from cohorts__growth_accounting where segment = 'own_day' order by period"
    )
    assert growth.new_customers.tolist() == [0, 0] + [NEW] * 22
    assert not growth.resurrected_customers.any()
    assert growth.opening_customers[1] + growth.retained_customers[1] == OLD + NEW


def test_nothing_is_measured_against_the_partial_month(built):
    retention = built.query("from cohorts__revenue_retention")
    first = retention.groupby("lookback_periods").period.min()
    assert first.to_dict() == {1: MONTHS[2], 12: MONTHS[13]}
    cohort = built.query("from cohorts__retention where cohort = '2023-01-01'")
    assert cohort.revenue_retention.isna().all()
    february = built.query("from cohorts__growth_accounting where period = '2023-02-01'")
    assert february.retention_rate.isna().all()


def test_the_first_cohort_keeps_its_value(built):
    value = built.query("from cohorts__customer_value where segment = 'tiny' and age = 11")
    assert value.cumulative_revenue_per_customer.tolist() == [12 * 900]


def test_the_forecast_starts_with_the_open_month(built):
    summary = built.query("from forecast__summary where metric = 'revenue'").set_index("segment")
    for segment in ("own_day", "month_end"):
        assert summary.first_period[segment] == DECEMBER
        assert summary.previous[segment] == 12 * (OLD + NEW) * PRICE
        # Those who join in month k pay 13 - k times.
        assert summary.new_cohorts[segment] == pytest.approx(78 * NEW * PRICE, rel=0.1)


def test_customers_not_yet_billed_have_not_lapsed(built):
    waiting = built.query("""
        from main_internal.churn_customers
        where segment = 'month_end' and last_active_on = '2024-11-30'
    """)
    assert len(waiting) > OLD / 2
    assert set(waiting.standing) == {"at_risk"}


def test_a_rise_on_a_partial_month_is_no_expansion(built):
    months = MONTHS[:2].date
    customer = {
        "segment": "all",
        "cohort_index": 0,
        "started_on": pd.Timestamp("2023-01-20").date(),
    }
    growth = built.rerun(
        "cohorts__growth_accounting",
        customer_clock={"first_activity_on": [customer["started_on"]]},
        periods={
            "period_index": [0, 1],
            "period": months,
            "period_end": (MONTHS[:2] + pd.offsets.MonthEnd()).date,
            "is_partial_first": [True, False],
        },
        cohorts__panel={"segment": "all", "period": months, "is_complete": [False, True]},
        cohort_sizes=customer | {"is_opening_cohort": [True]},
        cohort_customer_periods=customer
        | {
            "first_active_on": customer["started_on"],
            "period_index": [0, 1],
            "is_active": True,
            "is_recurring": False,
            "revenue": [10, 30],
            "previous_index": [None, 0],
            "previous_revenue": [None, 10],
            "next_index": [1, None],
        },
    )
    found = growth.select("opening_revenue, retained_revenue, expansion_revenue").fetchall()
    assert found == [(10, 0, 0), (20, 10, 0)]


@pytest.mark.parametrize(
    ("days", "grain", "expected"),
    [
        (["2023-07-01", "2023-10-01", "2024-01-01"], "month", [(3, "2024-03-31")]),
        (["2023-10-01", "2024-01-01"], "month", [(1, "2024-01-31")]),
        (["2023-01-01", "2024-01-01"], "year", [(12, "2024-12-31")]),
        (["2024-01-01"], "month", []),
        (["2024-01-01", "2024-02-01", "2024-02-02"], "month", []),
    ],
)
def test_what_a_row_stands_for(built, days, grain, expected):
    found = built.rerun(
        "whole_month_rows",
        settings={"grain": [grain]},
        known_days={"occurred_on": pd.to_datetime(days).date, "last_second": 0},
    )
    assert found.select("months_per_row, covered_until::text").fetchall() == expected


@pytest.mark.parametrize(
    ("last_day", "last_hour", "as_of", "is_cut"),
    [
        ("2024-10-31", 11, None, True),
        ("2024-10-31", 11, "2024-10-31", True),
        ("2024-10-31", 11, "2024-11-01", False),
        ("2024-10-31", 18, None, False),
        ("2024-12-31", 11, None, True),
        ("2024-12-31", 14, None, False),
    ],
)
def test_a_shops_last_day(built, last_day, last_hour, as_of, is_cut):
    days = pd.date_range("2024-08-01", last_day).date
    closing = pd.Series([19] * (len(days) - 1) + [last_hour])
    found = built.rerun(
        "partial_last_period",
        settings={
            "grain": ["month"],
            "periods_per_year": 12,
            "week_start_offset": 0,
            "as_of": pd.array([as_of and pd.Timestamp(as_of).date()], "date32[pyarrow]"),
        },
        known_days={
            "occurred_on": days,
            "row_count": 5 * (closing - 9),
            "first_second": 9 * 3600,
            "last_second": closing * 3600,
        },
    )
    assert bool(found.fetchall()) == is_cut


@pytest.mark.parametrize(
    ("first_day", "rows_a_day", "is_partial"),
    [
        ("2021-01-20", 50, True),
        ("2021-01-04", 50, False),  # the Monday after New Year's Day
        ("2021-02-04", 50, True),  # a Thursday
        ("2021-01-11", 1, False),
    ],
)
def test_an_offices_first_month(built, first_day, rows_a_day, is_partial):
    days = pd.date_range("2021-01-01", "2021-12-31")
    first = pd.Timestamp(first_day)
    found = built.rerun(
        "partial_first_period",
        settings={"grain": ["month"]},
        customer_clock={"first_activity_on": [first.date()], "last_complete_period_index": 12},
        calendar={
            "day": days.date,
            "period_index": days.month,
            "period": days.to_period("M").start_time.date,
        },
        known_days={"occurred_on": pd.bdate_range(first, days[-1]).date, "row_count": rows_a_day},
    )
    assert bool(found.fetchall()) == is_partial
