"""Each customer's expected revenue, lifetime value, chance of silence and place on `win_back`.

python benchmarks/customer_outlook.py [NAME ...]

Each row is a build of real data as of a past date, compared with what the file shows for the
weeks that followed. The peer is BG/NBD with Gamma-Gamma, on the same rows.
"""

import sys

import numpy as np
import pandas as pd
from measure import DATA
from peer.purchases import standard_models
from sklearn.metrics import mean_poisson_deviance
from warehouse import built

from attrition.churn.risk.concordance import concordance

CASES = {
    "retail": (
        "online_retail_ii/activity.csv",
        "2010-09-30 2010-12-08 2011-03-10 2011-06-09 2011-09-09",
    ),
    "purchases": ("businesses/purchases.csv.gz", "2007-12-31 2008-09-30 2009-12-31"),
    "grocery": ("businesses/grocery.csv.gz", "2006-09-30 2006-12-28 2007-06-30"),
    "startup": ("businesses/startup.csv.gz", "2014-12-31 2015-03-31"),
    "tennis": ("businesses/tennis.csv.gz", "2008-06-30 2013-12-31 2018-10-31"),
    "rails": ("contributors/rails.csv", "2012-12-31 2018-12-31 2022-06-30"),
    "curl": ("contributors/curl.csv", "2016-12-31 2019-06-30 2022-12-31"),
}
LIST_SIZE = 200
# Poisson deviance is infinite where nothing was expected and something came.
LEAST = 1e-9
YEAR, DISCOUNT = 364, 1.1


def customers_as_of(path: str, as_of: str) -> pd.DataFrame:
    """The outlook and the peer's, beside each customer's past and what followed."""
    rows = pd.read_csv(DATA / path, dtype={"customer_id": str}, parse_dates=["occurred_at"])
    rows["day"] = (rows["occurred_at"].dt.normalize() - pd.Timestamp(as_of)).dt.days
    days = rows.groupby(["customer_id", "day"], as_index=False)["revenue"].sum()
    past = days[days["day"] <= 0]
    variables = {"attrition_activity": str(DATA / path), "attrition_as_of": as_of}
    with built(variables, "+customers__actions") as db:
        outlook = db.sql("from customers__outlook").df().set_index("customer_id")
        listed = db.sql("from customers__actions where list = 'win_back'").df()

    def revenue(first: float, last: float) -> pd.Series:
        within = days[days["day"].between(first, last)].groupby("customer_id")["revenue"].sum()
        return within.reindex(outlook.index, fill_value=0)

    # A second year that the file cuts short is set against the same weeks of the first.
    second_year_days = min(days["day"].max() - YEAR, YEAR)
    years = [revenue(YEAR * year + 1, YEAR * (year + 1)) / DISCOUNT**year for year in range(3)]
    return outlook.join(standard_models(past)).assign(
        first_year=revenue(1, second_year_days) if second_year_days >= YEAR / 6 else np.nan,
        second_year=revenue(YEAR + 1, YEAR + second_year_days),
        three_years=sum(years) if days["day"].max() >= 3 * YEAR else np.nan,
        rank=listed.set_index("customer_id")["rank"],
        order_days=past.groupby("customer_id").size(),
        silent_days=-past.groupby("customer_id")["day"].max(),
        last_year=revenue(-364, 0),
        lifetime=revenue(-np.inf, 0),
        next_13=revenue(1, 91),
        next_52=revenue(1, 364) if days["day"].max() >= 364 else np.nan,
        was_silent=~outlook.index.isin(days["customer_id"][days["day"].between(1, 91)]),
    )


def deviance_ratio(customers: pd.DataFrame, weeks: int) -> float:
    """Ours over the better peer: with order sizes from all orders, or from repeat ones."""
    actual = customers[f"next_{weeks}"].clip(lower=0)
    if actual.isna().any():
        return np.nan
    ours, *peers = (
        mean_poisson_deviance(actual, customers[column].clip(lower=LEAST))
        for column in (f"expected_revenue_{weeks}w", f"all {weeks}", f"repeat {weeks}")
    )
    return float(ours / min(peers))


def chances(customers: pd.DataFrame) -> dict[str, object]:
    """Among those who have not lapsed. Pairs are predicted, then observed."""
    scored = customers[customers["state"] != "lapsed"].sort_values("churn_probability")
    silent, one_interval = scored["was_silent"].to_numpy(), np.ones(len(scored), np.int64)
    ours, peer = (
        concordance(one_interval, silent, scored[column].to_numpy())
        for column in ("churn_probability", "silence")
    )
    assert ours
    assert peer
    tenth = len(scored) // 10
    groups = {"all": scored, "safest": scored.head(tenth), "riskiest": scored.tail(tenth)}
    return {
        "scored": len(scored),
        "AUC": ours.value,
        "over BG/NBD": f"{(ours - peer).value:+.3f} ± {1.96 * (ours - peer).standard_error:.3f}",
    } | {
        name: f"{group['churn_probability'].mean():.0%}, {group['was_silent'].mean():.0%}"
        for name, group in groups.items()
    }


def later_years(customers: pd.DataFrame) -> dict[str, float]:
    """The second year's revenue over the first's, and three discounted years' over the first's."""
    buyers = customers[customers["expected_revenue_52w"] > 0]
    first_year = buyers["expected_revenue_52w"]
    multiple = buyers["lifetime_value"] * DISCOUNT**0.5 / first_year
    # The multiple is 1 + x + x * x, where x is the share kept over the discount.
    kept = DISCOUNT * (np.sqrt(4 * multiple - 3) - 1) / 2
    seen = customers[["first_year", "second_year", "three_years", "next_52"]].sum(skipna=False)
    return {
        "kept": np.average(kept, weights=first_year),
        "kept, seen": seen["second_year"] / seen["first_year"],
        "multiple": np.average(multiple, weights=first_year),
        "multiple, seen": seen["three_years"] / seen["next_52"],
    }


def win_back(customers: pd.DataFrame) -> dict[str, object]:
    """The past spend of those who stayed silent, on our list over that on a rule of thumb's."""
    ours = customers[customers["rank"] <= LIST_SIZE]
    is_quiet = (customers["order_days"] >= 2) & customers["silent_days"].between(90, 365)
    rule = customers[is_quiet].nlargest(LIST_SIZE, "last_year")
    return {"within their gap": int((ours["silent_days"] <= ours["usual_gap_days"]).sum())} | {
        spend: ours[spend][ours["was_silent"]].sum() / rule[spend][rule["was_silent"]].sum()
        for spend in ("lifetime", "last_year")
    }


def main(names: list[str]) -> None:
    rows, lists, lifetimes = [], [], []
    for name in names or CASES:
        path, dates = CASES[name]
        for as_of in dates.split():
            customers, case = customers_as_of(path, as_of), {"data": name, "as of": as_of}
            ratios = {f"{weeks} weeks": deviance_ratio(customers, weeks) for weeks in (13, 52)}
            rows.append(case | ratios | chances(customers))
            lifetimes.append(case | later_years(customers))
            if name == "retail":
                lists.append(case | win_back(customers))
    results = pd.DataFrame(rows)
    logs = np.log(results.set_index("data")[["13 weeks", "52 weeks"]].stack().dropna())
    by_set = logs.groupby("data", sort=False).mean()
    later = pd.DataFrame(lifetimes).dropna(subset="kept, seen")
    deviances = np.exp(by_set).reset_index(name="deviance ratio")
    for table in (results, later, pd.DataFrame(lists), deviances):
        print(table.round(3).to_string(index=False), end="\n\n")
    print(f"Geometric mean over the sets: {np.exp(by_set.mean()):.3f}")


if __name__ == "__main__":
    main(sys.argv[1:])
