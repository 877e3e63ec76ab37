"""One segment's own forecast from any origin, made from nothing but what was known there."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from attrition.arrays import Floats
from attrition.forecast.grid.backtest import Backtest
from attrition.forecast.grid.paths import forecast_grid
from attrition.forecast.history import ACTIVE, PAYING, History, Plan
from attrition.forecast.origins import PERIODS_BEFORE_AN_ORIGIN, rolling_origins, trial_origins
from attrition.forecast.published.blend import (
    CONTRACTS,
    Blend,
    blend_contracts,
    blend_methods,
    blend_pinned,
)
from attrition.forecast.published.candidates import Proposal, propose
from attrition.forecast.published.combination import Weights, choose_weights
from attrition.forecast.published.estimates import COHORT, Estimates, estimate, with_unseen
from attrition.forecast.published.intervals import calibrate, widen
from attrition.forecast.published.outlook import Outlook, settle
from attrition.forecast.specifications import Specification
from attrition.progress import counted

PER_METRIC = "per_metric"


@dataclass(frozen=True)
class Draft:
    """An outlook with its intervals, before the segments are made to add up to the company."""

    known: History
    outlook: Outlook
    pinned_ratios: Mapping[str, Floats]
    estimates: Estimates
    ordinary: Estimates  # without the doubts about unseen seasons and dominant customers


@dataclass(frozen=True)
class Replay:
    as_of: Callable[[int], History]
    plan: Plan
    first_period: int  # of the data
    first_origin: int  # the earliest from which this segment can be forecast
    company: Mapping[int, Proposal] | None = None
    proposals: dict[int, Proposal] = field(default_factory=dict)  # those made so far
    histories: dict[int, History] = field(default_factory=dict)  # the same

    def known(self, origin: int) -> History:
        if origin not in self.histories:
            self.histories[origin] = self.as_of(origin)
        return self.histories[origin]

    def proposal(self, origin: int) -> Proposal:
        if origin not in self.proposals:
            company = self.company[origin] if self.company else None
            self.proposals[origin] = propose(self.known(origin), self.plan, company)
        return self.proposals[origin]

    def trials(self, origin: int) -> list[int]:
        tried = trial_origins(self.first_period, origin, self.plan.horizon, self.plan.per_year)
        return [each for each in tried if each >= self.first_origin]

    def draft(self, origin: int) -> Draft:
        plan, known, proposal = self.plan, self.known(origin), self.proposal(origin)
        tried = self.trials(origin)
        contracted = {made_at for _, made_at in known.contracts}
        # Past errors are those of forecasts made in the same way.
        replayed = [each for each in tried if each in contracted or origin not in contracted]
        weights = self._weights(origin, tried, replayed)
        pinned = self._pinned_specifications(known)
        blends, ratios = self._blends(known, weights, pinned)
        outlook = settle(known, plan, blends, ratios)

        # Past errors are those of the ordinary business, with today's weights.
        ordinary = next(iter(proposal.values())).known.history
        trials = []
        for then in map(self.known, replayed):
            made = settle(then, plan, *self._blends(then, weights, pinned), with_dominant=False)
            trials.append(estimate(ordinary, made))
        estimates, calibrated = {}, {}
        for (level, metric), present in estimate(known, outlook).items():
            is_contracted = CONTRACTS in outlook.weights.get(metric, ()) and level != COHORT
            adjust = widen if is_contracted else calibrate
            adjusted = adjust(present, [each[level, metric] for each in trials])
            calibrated[level, metric] = adjusted
            if metric in blends:
                adjusted = with_unseen(adjusted, level, blends[metric])
            estimates[level, metric] = adjusted
        return Draft(known, outlook, ratios, estimates, calibrated)

    def _weights(
        self, origin: int, tried: Sequence[int], replayed: Sequence[int]
    ) -> dict[str, Weights]:
        """For each metric that needs them. Contracts, unless a pin overrules them, need none."""
        pins, contracts = self.plan.pins, self.known(origin).contracts
        proposals = [self.proposal(each) for each in (origin, *tried)]
        weights: dict[str, Weights] = {}
        for metric in counted(proposals[0], "metrics"):
            if metric not in pins and all((metric, o) in contracts for o in (origin, *replayed)):
                continue
            is_repeat = metric == PAYING and ACTIVE in weights and not pins
            if is_repeat and all(each[PAYING] is each[ACTIVE] for each in proposals):
                weights[metric] = weights[ACTIVE]
            else:
                present, *trials = (each[metric] for each in proposals)
                weights[metric] = choose_weights(present, trials, pins.get(metric))
        return weights

    def _blends(
        self, known: History, weights: Mapping[str, Weights], pinned: Mapping[str, Specification]
    ) -> tuple[dict[str, Blend], dict[str, Floats]]:
        """One for each metric that is forecast directly; and the cells of any pinned ratio."""
        plan = self.plan
        blends: dict[str, Blend] = {}
        paths = {
            metric: forecast_grid(known.metrics[metric], [each], plan.horizon, plan.max_ratio)[0]
            for metric, each in pinned.items()
        }
        for metric, candidates in self.proposal(known.origin).items():
            contracted = known.contracts.get((metric, known.origin))
            pin = plan.pins.get(metric)
            is_pinned = pin is not None and list(weights[metric].published) == [pin]
            if metric in paths:
                blends[metric] = blend_pinned(candidates, plan.pins[metric], paths.pop(metric))
            elif contracted and not is_pinned:
                blends[metric] = blend_contracts(candidates, contracted)
            elif (
                metric == PAYING and weights[PAYING] is weights.get(ACTIVE) and not known.contracts
            ):
                blends[metric] = blends[ACTIVE]
            else:
                blends[metric] = blend_methods(candidates, weights[metric], is_pinned)
        return blends, {metric: paths[metric] for metric in known.derived if metric in paths}

    def _pinned_specifications(self, known: History) -> dict[str, Specification]:
        """The row of the grid for each metric that is pinned to one, or to the grid's winner."""
        plan, origin = self.plan, known.origin
        pinned = {}
        for metric in [each for each in known.metrics if each in plan.pins]:
            if plan.pins[metric] == PER_METRIC:
                past = rolling_origins(self.first_period, origin, plan.horizon)
                origins = [*testable(known, past), origin]
                winner = Backtest.run(known.metrics[metric], origins, plan).winners[origin]
                pinned[metric] = plan.specifications[winner]
            for listed in plan.specifications:
                if listed.specification == plan.pins[metric]:
                    pinned[metric] = listed
        return pinned


def testable(history: History, origins: list[int]) -> list[int]:
    """The origins by which the opening cohorts could have been told from the rest."""
    earliest = history.opening_end + PERIODS_BEFORE_AN_ORIGIN - 1
    return [each for each in origins if each >= earliest]
