"""From the two files to weekly totals, and from those to covariates."""

import hashlib

import numpy as np
import pandas as pd

SIGNALS = ["sessions", "support_tickets", "discount"]
HISTORY_WEEKS, SAMPLE_WEEKS = 208, 500_000


def read(inputs):
    """Customers by key, and a row for each of their weeks. Week 0 follows the last activity."""
    people = pd.read_parquet(inputs["attrition_customers"]["path"])
    columns = ["customer_id", "occurred_at", "revenue", *SIGNALS]
    rows = pd.read_parquet(inputs["attrition_activity"]["path"], columns=columns)
    as_of = rows.occurred_at.max().normalize()

    def days(moments):
        return (moments - as_of).dt.days - 1

    people["start"], people["churn"] = days(people.signed_up_at) // 7, days(people.churned_at) // 7
    people["churn"] = people.churn.where(people.churn < 0)
    people["weeks"] = people.churn.fillna(-1).astype(int) + 1 - people.start
    digest = people.customer_id.map(lambda id: hashlib.md5(id.encode()).hexdigest())
    people = people.assign(digest=digest).sort_values(["segment", "digest"], ignore_index=True)
    by_segment = people.groupby("segment")
    people["draw"] = by_segment.cumcount()
    people["is_sampled"] = by_segment.weeks.cumsum() <= SAMPLE_WEEKS

    key, day = pd.Index(people.customer_id).get_indexer(rows.customer_id), days(rows.occurred_at)
    length = (people.weeks + people.churn.isna()).to_numpy()
    people["first_row"] = length.cumsum() - length
    row = (people.first_row - people.start).to_numpy()[key] + day // 7
    # A refund can come after churn. Such rows go to a row that is then left out.
    row = row.mask(day // 7 > people.churn.to_numpy()[key], -1)
    amounts = rows[SIGNALS].assign(
        spend=rows.revenue.clip(lower=0), refunds=-rows.revenue.clip(upper=0)
    )
    weekly = amounts.groupby(row).sum()
    weekly["active_days"] = day[rows.revenue >= 0].groupby(row).nunique()
    weekly = weekly.reindex(range(length.sum())).fillna(0)
    weekly["key"] = people.index.repeat(length)
    weekly["tenure"] = weekly.index - people.first_row.to_numpy()[weekly.key]
    weekly["week"] = weekly.tenure + people.start.to_numpy()[weekly.key]
    return people, weekly


def covariates(people, weekly):
    """The sampled customers' weeks and everyone's week 0, each from earlier weeks alone."""
    weekly = weekly.assign(active=weekly.active_days > 0, ordered=weekly.spend > 0)
    is_wanted = people.is_sampled.to_numpy()[weekly.key] & (weekly.week >= -HISTORY_WEEKS)
    rows = np.flatnonzero(is_wanted | (weekly.week == 0))
    panel = weekly.loc[rows, ["key", "week", "tenure"]].reset_index(drop=True)
    tenure = panel.tenure.to_numpy()
    seen = np.maximum(tenure, 1)
    summed = [*SIGNALS, "spend", "refunds", "active_days", "active", "ordered"]
    before = weekly.groupby("key")[summed].cumsum() - weekly[summed].astype(float)

    def total(name, weeks=HISTORY_WEEKS * 10):
        running = before[name].to_numpy()
        return (running[rows] - running[rows - np.minimum(tenure, weeks)]).round(6)

    def silence(name):
        """Weeks since the last such week, and the same in the customer's usual gaps."""
        marked = weekly.tenure.where(weekly[name]).groupby(weekly.key)
        first, last = (
            marked.transform("first").to_numpy()[rows],
            marked.ffill().to_numpy()[rows - 1],
        )
        count = total(name)
        weeks = np.where(count > 0, tenure - last - 1, tenure if name == "active" else 0)
        return weeks, share(weeks * (count - 1), last - first, count > 1)

    def trend(name):
        return np.where(seen >= 8, (2 * total(name, 4) - total(name, 8)) / 4, 0).round(6)

    found = {}
    found["order_silent_weeks"], found["order_silence_in_usual_gaps"] = silence("ordered")
    found["silent_weeks"], found["silence_in_usual_gaps"] = silence("active")
    found["has_no_usual_order_gap"] = total("ordered") < 2
    found["has_no_usual_gap"] = total("active") < 2
    found["active_share_lifetime"] = total("active") / seen
    for weeks in (4, 13):
        found[f"active_share_{weeks}w"] = total("active", weeks) / np.minimum(seen, weeks)
    recent, ever = total("active_days", 8), total("active_days")
    found["activity_against_baseline"] = share(
        recent * seen - 8 * ever, recent * (seen - 16) + 8 * ever, (seen >= 12) & (ever > 0)
    )
    spend, refunds = total("spend"), total("refunds")
    found["spend_mean_8w"] = total("spend", 8) / np.minimum(seen, 8)
    found["spend_trend_8w"] = trend("spend")
    found["spend_mean_lifetime"] = (spend - refunds) / seen
    found["refund_share_lifetime"] = share(refunds, spend, spend > 0).clip(max=1)
    for name in SIGNALS:
        found[f"{name}_mean_4w"] = total(name, 4) / np.minimum(seen, 4)
        found[f"{name}_trend_8w"] = trend(name)
        found[f"{name}_mean_lifetime"] = total(name) / seen

    own = people.loc[panel.key].reset_index(drop=True)
    panel = panel.join(own[["segment", "draw", "churn"]])
    panel["event"] = panel.churn == panel.week
    channels = pd.get_dummies(own.channel, prefix="channel", prefix_sep=" = ")
    return panel, pd.DataFrame(found).join([channels, own.seats])


def share(top, bottom, where):
    return np.divide(top, bottom, out=np.zeros(len(top)), where=where)


def design(values, training):
    """Behaviour on a log scale, numbers standardised, and channels against the commonest."""
    columns = {}
    for name, column in values.items():
        if column.dtype != bool:
            if name != "seats":
                sizes = column[training & (column != 0)].abs()
                typical = sizes.iloc[:: 1 + len(sizes) // 50_000].median()
                column = np.sign(column) * np.log1p(column.abs() / typical)
            seen = column[training]
            column = (column.clip(seen.min(), seen.max()) - seen.mean()) / seen.std(ddof=0)
        columns[name] = column.astype(float)
    matrix = pd.DataFrame(columns)
    return matrix.drop(columns=matrix.filter(like="channel = ").sum().idxmax())
