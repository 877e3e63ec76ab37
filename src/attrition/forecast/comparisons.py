"""Rows that compare methods on held-out origins: strategies, handovers, windows and routes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from attrition.arrays import Floats
from attrition.forecast.composition import chain_totals
from attrition.forecast.grid.backtest import Backtest
from attrition.forecast.grid.handover import METHODS, Handovers
from attrition.forecast.grid.paths import forecast_grid
from attrition.forecast.grid.scores import (
    ABSOLUTE_ACTUAL,
    ABSOLUTE_ERROR,
    ERROR,
    SUMS,
    band_starts,
    score,
)
from attrition.forecast.grid.selection import STRATEGIES, handover, handover_age, per_cell
from attrition.forecast.history import ACTIVE, PAYING, RATIOS, REVENUE, History, Plan
from attrition.forecast.published.blend import CONTRACTS
from attrition.forecast.published.outlook import Outlook
from attrition.forecast.rows import Record, Rows, records
from attrition.forecast.triangle import ratio
from attrition.progress import counted

WINDOWS = (3, 6, 12, 24, None)


@dataclass(frozen=True)
class Comparisons:
    history: History
    plan: Plan
    backtests: Mapping[str, Backtest]
    outlooks: Sequence[Outlook]  # the last is from the present

    @classmethod
    def run(cls, history: History, plan: Plan, outlooks: Sequence[Outlook]) -> Self:
        origins, floor = [each.origin for each in outlooks], plan.specifications[0]
        swept = [floor.model_copy(update={"window_size": size}) for size in WINDOWS]
        backtests: dict[str, Backtest] = {}
        for metric, triangle in counted(history.metrics.items(), "metrics"):
            is_repeat = metric == PAYING and history.all_pay
            backtests[metric] = (
                backtests[ACTIVE] if is_repeat else Backtest.run(triangle, origins, plan, swept)
            )
        return cls(history, plan, backtests, outlooks)

    def rows(self, segment: str) -> Iterator[Rows]:
        scored = [*self.strategies(), *self.handovers(), *self.windows(), *self.routes()]
        yield self._scores(segment, scored)
        yield records(segment, "winner", list(self.winners()))
        yield records(segment, "family_win", list(self.family_wins()))

    def against_floor(self, segment: str) -> Rows:
        """The published forecast beside the floor, which needs no backtest of the grid."""
        plan, scored = self.plan, []
        for metric in self.outlooks[-1].weights:
            for outlook in self.held_out:
                triangle, origin = self.history.metrics[metric], outlook.origin
                known, outcomes = triangle.as_of(origin), triangle.outcomes(origin, plan.horizon)
                floor = forecast_grid(known, plan.specifications[:1], plan.horizon, plan.max_ratio)
                paths = {"floor": floor[0], self._published_as(metric): outlook.cohorts[metric]}
                for name, path in paths.items():
                    scored.append(_row("strategy", metric, name, origin, score(path, outcomes)))
        return self._scores(segment, scored)

    def _scores(self, segment: str, scored: Sequence[Record]) -> Rows:
        for each in scored:
            ahead = each.get("horizon", self.plan.horizon)
            each["last_index"] = min(each["origin_index"] + ahead, self.history.origin)
        return records(segment, "score", [each for each in scored if each["cells"]])

    @property
    def held_out(self) -> Sequence[Outlook]:
        """The first third of the origins only teach; a choice there has little to go on."""
        past = self.outlooks[:-1]
        return past[len(past) // 3 :]

    def _published_as(self, metric: str) -> str:
        weights = self.outlooks[-1].weights
        if CONTRACTS in weights.get(metric, ()):
            return CONTRACTS
        is_pinned = len(weights[metric]) == 1 if metric in weights else metric not in RATIOS
        return "pinned" if is_pinned or metric in self.plan.handovers else "combined"

    def strategies(self) -> Iterator[Record]:
        specifications = self.plan.specifications
        for metric, backtest in self.backtests.items() if self.held_out else ():
            hindsight = [backtest.scores[each.origin][ABSOLUTE_ERROR] for each in self.held_out]
            oracle = handover_age(np.sum(hindsight, axis=0), specifications)
            for outlook in self.held_out:
                origin = outlook.origin
                losses = backtest.losses(origin)
                choices = {name: pick(losses, specifications) for name, pick in STRATEGIES.items()}
                choices["oracle"] = oracle
                scores = {name: backtest.score_choice(origin, c) for name, c in choices.items()}
                outcomes = self.history.metrics[metric].outcomes(origin, self.plan.horizon)
                scores[self._published_as(metric)] = score(outlook.cohorts[metric], outcomes)
                for name, sums in scores.items():
                    yield _row("strategy", metric, name, origin, sums)

    def handovers(self) -> Iterator[Record]:
        direct = self.history.direct
        switch_ages = band_starts(self.plan.per_year)[1:].tolist()
        for metric in [m for m in (PAYING, REVENUE) if m in direct] or direct:
            triangle = self.history.metrics[metric]
            has_active = metric != ACTIVE and self.history.share_cohorts(metric, ACTIVE)
            for origin in (each.origin for each in self.outlooks[:-1]):
                known, control = triangle.as_of(origin), self.backtests[metric].floor_paths[origin]
                active = None
                if has_active:
                    forecast = self.backtests[ACTIVE].floor_paths[origin]
                    active = self.history.metrics[ACTIVE].as_of(origin), forecast
                methods = Handovers(known, self.plan.max_ratio, active)
                # One set of cells for all, or a late switch would be graded on harder ones.
                is_deep = known.target_ages(self.plan.horizon) > switch_ages[0]
                is_deep &= ~known.is_opening[:, None]
                outcomes = np.where(is_deep, triangle.outcomes(origin, self.plan.horizon), np.nan)
                for age in (each for each in switch_ages if each < triangle.ages.max()):
                    names = METHODS if has_active else METHODS[:-1]
                    paths = [*(methods.apply(control, age, name) for name in names), control]
                    scores = score(np.stack(paths), outcomes).swapaxes(0, 1)
                    for name, sums in zip([*names, "survival"], scores, strict=True):
                        yield _row("handover", metric, name, origin, sums) | {"switch_age": age}

    def windows(self) -> Iterator[Record]:
        for metric, backtest in self.backtests.items():
            for origin, scores in backtest.scores_beside.items():
                passed = scores[..., : self.history.origin - origin].transpose(1, 2, 0).tolist()
                for size, by_step in zip(WINDOWS, passed, strict=True):
                    for step, sums in enumerate(by_step, 1):
                        yield dict(zip(SUMS, sums, strict=True)) | {
                            "comparison": "window",
                            "metric": metric,
                            "method": str(size or "all"),
                            "origin_index": origin,
                            "error_of_totals": abs(sums[ERROR]),
                            "window_size": size,
                            "horizon": step,
                        }

    def routes(self) -> Iterator[Record]:
        listed = self.plan.specifications
        for outlook in self.held_out:
            origin, known = outlook.origin, self.history.as_of(outlook.origin)
            tested = self.backtests.items()
            choices = {
                "floor": {m: (listed[0], b.floor_paths[origin]) for m, b in tested},
                "per_metric": {
                    m: (listed[b.winners[origin]], b.winning_paths[origin]) for m, b in tested
                },
            }
            studied = {metric: blend.candidates.known for metric, blend in outlook.blends.items()}
            totals = {
                name: chain_totals(known, self.plan, studied, chosen)
                for name, chosen in choices.items()
            }
            for metric in outlook.new_cohorts:
                direct = totals.setdefault(self._published_as(metric), {"direct": {}})["direct"]
                direct[metric] = outlook.total(metric)
            periods = origin + np.arange(1, self.plan.horizon + 1)
            for name, routes in totals.items():
                for route, forecasts in routes.items():
                    for metric in (each for each in forecasts if each not in RATIOS):
                        actual = self.history.metrics[metric].totals(periods)
                        sums = score(forecasts[metric][None], actual[None])
                        yield _row("route", metric, name, origin, sums) | {"route": route}

    def winners(self) -> Iterator[Record]:
        now, listed = self.outlooks[-1].origin, self.plan.specifications
        starts = band_starts(self.plan.per_year).tolist()
        for metric, backtest in self.backtests.items():
            losses, actual = backtest.losses(now), backtest.known_sum(ABSOLUTE_ACTUAL, now)
            errors = ratio(losses.sum(axis=(1, 2)), actual.sum(axis=(1, 2)))
            chosen = backtest.winners[now]
            band = handover(losses, listed)[2]
            yield listed[chosen].model_dump() | {
                "metric": metric,
                "family": listed[chosen].family,
                "origins": len(self.outlooks) - 1,
                "wape": errors[chosen],
                "floor_wape": errors[0],
                "handover_age": starts[band] if band < len(starts) else None,
            }

    def family_wins(self) -> Iterator[Record]:
        """The family of the best specification in each age band and horizon that has one."""
        families = np.array([each.family for each in self.plan.specifications])
        starts = band_starts(self.plan.per_year).tolist()
        for metric, backtest in self.backtests.items():
            losses = backtest.losses(self.outlooks[-1].origin)
            won = families[per_cell(losses, self.plan.specifications)]
            is_contested = np.ptp(losses, axis=0) > 1e-9 * losses.max(axis=0)
            for band in np.flatnonzero(is_contested.any(axis=1)):
                for family in np.unique(families):
                    yield {
                        "metric": metric,
                        "first_age": starts[band],
                        "last_age": starts[band + 1] - 1 if band + 1 < len(starts) else None,
                        "family": family,
                        "wins": int((won[band][is_contested[band]] == family).sum()),
                    }


def _row(comparison: str, metric: str, method: str, origin: int, sums: Floats) -> Record:
    """`sums` is [sum, group, horizon]."""
    return dict(zip(SUMS, sums.sum(axis=(1, 2)).tolist(), strict=True)) | {
        "comparison": comparison,
        "metric": metric,
        "method": method,
        "origin_index": origin,
        "error_of_totals": np.abs(sums[ERROR].sum(axis=0)).sum(),
    }
