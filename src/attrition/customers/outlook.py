"""One model for all segments: learnt from a sample of customers, then applied to everyone."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.special import expit

from attrition.arrays import Floats
from attrition.churn.panel import HORIZON_WEEKS
from attrition.churn.segments import FEWEST_EVENTS
from attrition.customers.baseline import Baseline
from attrition.customers.features import QUARTERS, Traits, behaviour
from attrition.customers.revenue import RevenueModel
from attrition.customers.season import Shifts, match_forecast
from attrition.customers.silence import ReturnModel

CHECK_WEEK = -HORIZON_WEEKS
SCHEMA = pa.schema(
    [
        ("customer_key", pa.int32()),
        ("week", pa.int32()),
        ("is_learnt", pa.bool_()),
        ("silence_probability", pa.float64()),
        *((f"revenue_{n + 1}", pa.float64()) for n in range(QUARTERS)),
        ("yearly_retention", pa.float64()),
    ]
)


@dataclass(frozen=True)
class _Known:
    """What was known as one week began."""

    baseline: Baseline
    traits: Traits
    is_learnt: bool  # Or else the baseline is little more than its prior.
    returns: ReturnModel | None  # None too where churn is dated, and silence is not the outcome.
    shifts: Shifts
    revenue: RevenueModel | None


@dataclass(frozen=True)
class OutlookModel:
    """Today's model, and the one that could have been had a horizon ago, to check it by."""

    by_week: dict[int, _Known]

    @classmethod
    def fit(
        cls, sample: pa.Table, attributes: pa.Table, targets: pa.Table, periods_per_year: int
    ) -> Self:
        """`sample` is rows of customer_histories, and `targets` is customer_targets."""
        histories, given = _in_order(sample), attributes.to_pandas()
        weeks = [0, CHECK_WEEK] if histories["is_inferred"].any() else [0]
        weeks = [week for week in weeks if (histories["week"] == week).any()]

        def learn(week: int) -> _Known:
            return _learn(histories, given, targets.to_pandas(), periods_per_year, week)

        # Nearly every later step waits for this one, so the other core would be idle.
        with ThreadPoolExecutor() as threads:
            return cls(dict(zip(weeks, threads.map(learn, weeks), strict=True)))

    def predict(self, histories: pa.Table, attributes: pa.Table) -> pa.Table:
        """One row for each row of `histories` in a week that there is a model for."""
        everyone, given = _in_order(histories), attributes.to_pandas()
        rows = []
        for week, known in self.by_week.items():
            own = everyone[everyone["week"] == week]
            if not len(own):
                continue
            features = _features(own, given, known.baseline, known.traits)
            found = own[["customer_key", "week"]].assign(is_learnt=known.is_learnt)
            if known.returns:
                odds = known.returns.log_odds(own, features) + known.shifts.of(own["segment"])
                found["silence_probability"] = expit(-odds)
            if known.revenue:
                for number, revenue in enumerate(known.revenue.by_quarter(own, features).T):
                    found[f"revenue_{number + 1}"] = revenue
                found["yearly_retention"] = known.revenue.yearly_retention(own)
            rows.append(pa.Table.from_pandas(found.reindex(columns=SCHEMA.names), SCHEMA))
        return pa.concat_tables([SCHEMA.empty_table(), *rows]).replace_schema_metadata()


def _learn(
    histories: pd.DataFrame,
    attributes: pd.DataFrame,
    targets: pd.DataFrame,
    periods_per_year: int,
    week: int,
) -> _Known:
    present = histories[histories["week"] == week]
    past = histories[histories["week"] + HORIZON_WEEKS <= week]
    baseline, traits = Baseline.fit(present), Traits.learn(present, attributes)
    is_learnt = len(past) > 0 and bool((present["active_days"] > 1).sum() >= FEWEST_EVENTS)
    features = _features(past, attributes, baseline, traits)
    returns, shifts, revenue = None, Shifts(), None
    if is_learnt and present["is_inferred"].any():
        returns, chances = ReturnModel.fit(baseline, past, features, week)
        if week == 0:
            odds = returns.log_odds(present, _features(present, attributes, baseline, traits))
            shifts = match_forecast(
                present.assign(log_odds=odds),
                past.assign(chance=chances),
                targets,
                periods_per_year,
            )
    if week == 0 and (present["order_days"] > 0).any():
        revenue = RevenueModel.fit(baseline, past, features)
    return _Known(baseline, traits, is_learnt, returns, shifts, revenue)


def _features(
    histories: pd.DataFrame, attributes: pd.DataFrame, baseline: Baseline, traits: Traits
) -> Floats:
    columns = [*behaviour(histories, baseline).values(), *traits.columns(histories, attributes)]
    return np.column_stack(columns)


def _in_order(histories: pa.Table) -> pd.DataFrame:
    return histories.sort_by([("week", "ascending"), ("customer_key", "ascending")]).to_pandas()
