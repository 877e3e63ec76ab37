"""One segment's forecast, with its backtests."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa

from attrition.arrays import Floats
from attrition.forecast.comparisons import Comparisons
from attrition.forecast.grid.backtest import Backtest
from attrition.forecast.history import RATIOS, History, Plan
from attrition.forecast.published.candidates import propose
from attrition.forecast.published.coherence import limit_bounds
from attrition.forecast.published.estimates import COHORT, HORIZON, LEVELS, PERIOD, estimate
from attrition.forecast.published.intervals import Estimate
from attrition.forecast.published.outlook import Outlook, replay
from attrition.forecast.published.summary import Summary
from attrition.forecast.rows import Record, records, rows
from attrition.forecast.triangle import ratio


@dataclass(frozen=True)
class SegmentForecast:
    """Lists hold an entry for each origin, the present last."""

    history: History
    outlooks: Sequence[Outlook]
    estimates: Mapping[str, Mapping[str, Sequence[Estimate]]]  # by level, then metric
    bounds: Mapping[str, Sequence[Mapping[str, Floats]]]  # by level; each is keyed by metric

    @classmethod
    def from_outlooks(cls, history: History, outlooks: Sequence[Outlook]) -> Self:
        estimates = {level: estimate(history, outlooks, level) for level in LEVELS}
        bounds: dict[str, list[Mapping[str, Floats]]] = {level: [] for level in LEVELS}
        for level, by_metric in estimates.items():
            for made in zip(*by_metric.values(), strict=True):
                sizes = None
                if level == COHORT and history.sizes is not None:
                    sizes = history.sizes[: len(made[0].forecast), None]
                named = dict(zip(by_metric, made, strict=True))
                raw = {metric: each.bounds() for metric, each in named.items()}
                forecasts = {metric: each.forecast for metric, each in named.items()}
                bounds[level].append(limit_bounds(raw, forecasts, history, sizes))
        return cls(history, outlooks, estimates, bounds)

    @property
    def metrics(self) -> list[str]:
        """Those with a forecast. A ratio has none if its denominator has always been zero."""
        return [m for m, cells in self.outlooks[-1].cohorts.items() if not np.isnan(cells).all()]

    @property
    def totalled(self) -> list[str]:
        """A ratio given without its parts cannot be summed over cohorts."""
        return [m for m in self.metrics if m not in RATIOS or m in self.history.derived]

    def tables(self, segment: str) -> Iterator[pa.Table]:
        for metric in self.metrics:
            yield rows(segment, "cohort_forecast", self._cohorts(metric))
        yield records(segment, "total", [r for m in self.totalled for r in self._totals(m)])
        yield records(segment, "backtest", [r for m in self.totalled for r in self._backtests(m)])
        yield records(segment, "coverage", [r for m in self.metrics for r in self._coverage(m)])
        members = [
            {"metric": metric, "candidate": name, "weight": weight}
            for metric, weights in self.outlooks[-1].weights.items()
            for name, weight in weights.items()
        ]
        yield records(segment, "member", members)

    def summaries(self, first_period: int) -> dict[str, Summary]:
        """`first_period` is the data's. A segment that began later had nothing until then."""
        now = self.outlooks[-1]
        summaries = {}
        for metric in now.new_cohorts.keys() - RATIOS.keys():
            triangle, horizon = self.history.metrics[metric], len(now.new_cohorts[metric])
            periods = now.origin - np.arange(horizon)
            # A ready-made triangle may just have left those periods out.
            if self.history.sizes is not None:
                periods = periods[(periods < first_period) | (periods >= triangle.first_period)]
            summaries[metric] = (
                now.cohorts[metric].sum(),
                now.new_cohorts[metric].sum(),
                triangle.totals(periods).sum(),
            )
        for metric, (above, below) in self.history.derived.items():
            summaries[metric] = tuple(ratio(*np.array([summaries[above], summaries[below]])))
        return {
            metric: Summary(
                *summaries[metric],
                forecast=self.estimates[HORIZON][metric][-1].forecast[-1],
                variance=self.estimates[HORIZON][metric][-1].variance[-1],
                bounds=self.bounds[HORIZON][-1][metric][:, -1],
                by_period=self.estimates[PERIOD][metric],
            )
            for metric in self.history.metrics
            if metric in summaries
        }

    def _cohorts(self, metric: str) -> Record:
        triangle, forecast = self.history.metrics[metric], self.outlooks[-1].cohorts[metric]
        cohorts, horizon = forecast.shape
        lower, upper = self.bounds[COHORT][-1][metric]
        return {
            "metric": [metric] * forecast.size,
            "cohort_index": np.repeat(triangle.births, horizon),
            "age": triangle.target_ages(horizon).ravel(),
            "horizon": np.tile(np.arange(1, horizon + 1), cohorts),
            "forecast": forecast.ravel(),
            "lower_bound": lower.ravel(),
            "upper_bound": upper.ravel(),
        }

    def _totals(self, metric: str) -> Iterator[Record]:
        now = self.outlooks[-1]
        parts = {
            m: np.stack([now.cohorts[m].sum(axis=0), new]) for m, new in now.new_cohorts.items()
        }
        existing, new = (
            parts[metric] if metric in parts else ratio(*(parts[m] for m in RATIOS[metric]))
        )
        for step, row in enumerate(self._periods(metric, -1)):
            if not np.isnan(row["forecast"]):
                yield row | {"existing_cohorts": existing[step], "new_cohorts": new[step]}

    def _backtests(self, metric: str) -> Iterator[Record]:
        for position in range(len(self.outlooks) - 1):
            for row in self._periods(metric, position):
                if not np.isnan(row["actual"] - row["forecast"]):
                    yield row

    def _periods(self, metric: str, position: int) -> Iterator[Record]:
        made = self.estimates[PERIOD][metric][position]
        for step, (lower, upper) in enumerate(self.bounds[PERIOD][position][metric].T):
            yield {
                "metric": metric,
                "origin_index": made.origin,
                "horizon": step + 1,
                "forecast": made.forecast[step],
                "lower_bound": lower,
                "upper_bound": upper,
                "actual": made.actual[step],
            }

    def _coverage(self, metric: str) -> Iterator[Record]:
        for level in LEVELS if metric in self.totalled else [COHORT]:
            for made, bounds in zip(self.estimates[level][metric], self.bounds[level], strict=True):
                (lower, upper), known = bounds[metric], ~np.isnan(made.actual - made.forecast)
                if level == HORIZON:
                    # One outcome an origin: the sum over as much of the horizon as has passed.
                    known &= ~np.append(known[1:], False)
                slack = 1e-9 * np.abs(made.actual)
                if known.any():
                    yield {
                        "metric": metric,
                        "scope": level,
                        "intervals": int(known.sum()),
                        "below": int((made.actual < lower - slack)[known].sum()),
                        "above": int((made.actual > upper + slack)[known].sum()),
                    }


def forecast_segment(
    history: History, origins: Sequence[int], plan: Plan
) -> tuple[SegmentForecast, Comparisons]:
    """Run the whole procedure at each origin, so past errors are those of what is published."""
    backtests = {
        m: Backtest.run(triangle, origins, plan) for m, triangle in history.metrics.items()
    }
    proposals = {origin: propose(history.as_of(origin), plan) for origin in origins}
    winners = {metric: backtest.winning_paths for metric, backtest in backtests.items()}
    outlooks = replay(history, plan, proposals, winners)
    return (
        SegmentForecast.from_outlooks(history, outlooks),
        Comparisons(history, plan, backtests, outlooks),
    )
