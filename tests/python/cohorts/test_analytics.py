"""Retention, growth accounting and value against set arithmetic, on seeded untidy data."""

import numpy as np
import pandas as pd
import pytest

# Months count from January 2021. The data begins in month 0, and the as-of date is in month 29.
OPEN = 29
MARTS = "retention_curves growth_accounting revenue_retention customer_value"


def first_days(months):
    return (np.datetime64("2021-01") + np.asarray(months)).astype("datetime64[s]")


def month_of(days):
    return 12 * (days.dt.year - 2021) + days.dt.month - 1


@pytest.fixture(scope="module")
def customers():
    random = np.random.default_rng(11)
    signed_up = {"signed up": random.integers(-3, OPEN, 150), "opening": np.repeat([0, 4], [40, 9])}
    return pd.DataFrame(
        [(segment, month) for segment, months in signed_up.items() for month in months],
        columns=["segment", "cohort"],
    ).rename_axis("customer_id")


@pytest.fixture(scope="module")
def activity(customers):
    random = np.random.default_rng(12)
    rows = []
    for customer, (segment, cohort) in customers.iterrows():
        first = max(cohort, 0) + (segment != "opening") * random.integers(0, 3)
        rows.append((segment, customer, first, 5.0))
        for month in first + random.integers(0, 24, random.integers(0, 12)):
            rows.append((segment, customer, month, random.choice([-7.5, 0, 2.25, 5, 40])))
    return pd.DataFrame(rows, columns=["segment", "customer_id", "month", "revenue"])


@pytest.fixture(scope="module")
def built(build, customers, activity, tmp_path_factory):
    folder = tmp_path_factory.mktemp("analytics")
    activity.assign(occurred_at=first_days(activity.month)).to_csv(folder / "activity.csv")
    known = customers.query("segment != 'opening'")
    known.assign(signed_up_at=first_days(known.cohort)).to_csv(folder / "customers.csv")
    built = build(
        {
            "attrition_activity": str(folder / "activity.csv"),
            "attrition_customers": str(folder / "customers.csv"),
            "attrition_as_of": "2023-06-10",
        },
        select=" ".join(f"+cohorts__{mart}" for mart in MARTS.split()),
    )
    assert built.returncode == 0, built.output
    return built


def active(activity, segment, first, last):
    rows = activity[(activity.segment == segment) & (activity.revenue >= 0)]
    return set(rows.customer_id[rows.month.between(first, min(last, OPEN))])


def spending(activity, segment, month):
    rows = activity[(activity.segment == segment) & (activity.month == month)]
    return rows.groupby("customer_id").revenue.sum()


def test_retention_and_its_pooled_curves(built, customers, activity):
    cells = built.query("from cohorts__retention")
    cells = cells.assign(month=month_of(cells.period), birth=month_of(cells.cohort))
    expected = []
    for (segment, month), period in cells.groupby(["segment", "month"]):
        spans = [active(activity, segment, month, last) for last in (month, OPEN, month + 11)]
        for index, birth in period.birth.items():
            members = set(
                customers.index[(customers.segment == segment) & (customers.cohort == birth)]
            )
            counts = [len(members & span) for span in spans]
            expected.append(
                (index, len(members), *counts[:2], counts[2] if month + 11 < OPEN else None)
            )
    rates = ["retention_on", "retention_on_or_after", "retention_within_year"]
    expected = (
        pd.DataFrame(expected, columns=["index", "size", *rates]).set_index("index").sort_index()
    )
    np.testing.assert_allclose(
        cells[rates].astype(float), expected[rates].div(expected["size"], axis=0)
    )

    pooled = expected[(cells.month < OPEN) & ((cells.segment != "opening") | (cells.birth > 0))]
    curves = built.query("from cohorts__retention_curves order by segment, age")
    for rate in rates:
        sums = pooled[rate].groupby([cells.segment, cells.age]).sum()
        sizes = pooled["size"].where(pooled[rate].notna()).groupby([cells.segment, cells.age]).sum()
        np.testing.assert_allclose(curves[rate].astype(float), sums / sizes)


def test_growth_accounting(built, customers, activity):
    found = built.query("from cohorts__growth_accounting")
    assert len(found) == 2 * (OPEN + 1)
    older = set(customers.index[customers.cohort < (customers.segment == "opening")])
    for row, month in zip(found.to_dict("records"), month_of(found.period), strict=True):
        segment = row["segment"]
        now, before = (active(activity, segment, m, m) for m in (month, month - 1))
        paid, paid_before = (spending(activity, segment, m) for m in (month, month - 1))
        seen = active(activity, segment, 0, month - 1) | older
        opening = now & older if month == 0 else set()
        groups = {
            "opening": opening,
            "new": now - seen,
            "resurrected": now & seen - before - opening,
        }
        kept = sorted(now & before)
        change = paid[kept] - paid_before[kept]
        expected = {
            **{f"{name}_customers": len(group) for name, group in groups.items()},
            **{f"{name}_revenue": paid[list(group)].sum() for name, group in groups.items()},
            "active_customers": len(now),
            "revenue": paid.sum(),
            "retained_customers": len(kept),
            "retained_revenue": np.minimum(paid[kept], paid_before[kept]).sum(),
            "expansion_revenue": change.clip(lower=0).sum(),
            "refunded_revenue": paid.drop(list(now)).sum(),
        }
        if 0 < month < OPEN:
            expected["lapsed_customers"] = len(before - now)
            expected["lapsed_revenue"] = paid_before[list(before - now)].sum()
            expected["contraction_revenue"] = -change.clip(upper=0).sum()
        else:
            assert pd.isna(row["lapsed_customers"])
        if 0 < month < OPEN and before - now:
            expected["retention_rate"] = len(kept) / len(before)
            expected["quick_ratio"] = len(now - before) / len(before - now)
        assert {name: row[name] for name in expected} == pytest.approx(expected), (segment, month)


def test_revenue_retention(built, activity):
    expected = []
    for segment in ("opening", "signed up"):
        for lookback in (1, 12):
            for month in range(OPEN):
                base = spending(activity, segment, month - lookback).loc[lambda paid: paid > 0]
                later = spending(activity, segment, month).reindex(base.index, fill_value=0)
                kept = np.array([later.clip(0).sum(), later.clip(0, base).sum()])
                if len(base):
                    expected.append(kept / base.sum())
    found = built.query(
        "from cohorts__revenue_retention order by segment, lookback_periods, period"
    )
    np.testing.assert_allclose(
        found[["net_revenue_retention", "gross_revenue_retention"]], expected
    )


def test_customer_value_runs_on_into_the_forecast(built, customers, activity):
    found = built.query("from cohorts__customer_value order by segment, cohort, age")
    forecasts = built.query("from forecast__cohorts where metric = 'revenue' order by age")
    assert month_of(found.cohort).min() == 0
    for (segment, cohort), curve in found.groupby(["segment", "cohort"]):
        birth = month_of(curve.cohort).iloc[0]
        members = customers.index[(customers.segment == segment) & (customers.cohort == birth)]
        past = activity[activity.customer_id.isin(members)].groupby("month").revenue.sum()
        past = past.reindex(range(birth, OPEN), fill_value=0)
        future = forecasts.forecast[(forecasts.segment == segment) & (forecasts.cohort == cohort)]
        assert curve.is_forecast.tolist() == [False] * len(past) + [True] * 12
        np.testing.assert_allclose(
            curve.cumulative_revenue_per_customer,
            np.cumsum([*past, *future]) / len(members),
            atol=1e-6,
        )
