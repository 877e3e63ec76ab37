"""Hazard ratios: updated weekly, from a snapshot, stratified, and between and within customers.

The last split follows Neuhaus and Kalbfleisch (1998), "Between- and within-cluster covariate
effects in the analysis of clustered data", Biometrics 54(2).
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.special import ndtr, ndtri

from attrition.arrays import Flags, Floats, Integers, row_blocks
from attrition.churn.cox.fit import CoxFit, fit_cox
from attrition.churn.cox.partial_likelihood import Ties
from attrition.churn.cox.schoenfeld import Proportionality, check_proportional_hazards
from attrition.churn.design import EVENTS_PER_COVARIATE, Covariate, Design, build_design
from attrition.churn.overlap import without_overlaps, without_restatements
from attrition.churn.panel import SNAPSHOT_TENURE
from attrition.churn.segments import FEWEST_EVENTS, Row, Segment, note
from attrition.settings import Settings

SIGNIFICANCE = 0.05
# A ratio beyond this factor either way rests on a handful of events on one side. An interval whose
# ends are further apart than this fits both no effect and an overwhelming one.
LARGEST_FACTOR = 100

SCHEMA = pa.schema(
    [
        ("segment", pa.string()),
        ("kind", pa.string()),
        # hazard_ratio and proportionality
        ("model", pa.string()),
        ("covariate", pa.string()),
        ("stratified_on", pa.string()),
        ("p_value", pa.float64()),
        # hazard_ratio
        ("unit", pa.string()),
        ("standard_deviation", pa.float64()),
        ("coefficient", pa.float64()),
        ("standard_error", pa.float64()),
        ("customers", pa.int64()),
        ("events", pa.int64()),
        # proportionality
        ("statistic", pa.float64()),
        ("degrees_of_freedom", pa.int32()),
        # note
        ("reason", pa.string()),
        ("needed", pa.string()),
    ]
)


@dataclass(frozen=True)
class _Data:
    """All that one Cox fit is given."""

    customer: Integers
    start: Integers
    stop: Integers
    event: Flags
    matrix: Floats
    covariates: Sequence[Covariate]
    ties: Ties
    strata: Integers  # By row.
    clusters: Integers | None  # By customer.
    stratified_on: Sequence[str]

    def fit(self) -> CoxFit:
        return fit_cox(
            *(self.start, self.stop, self.event, self.matrix),
            [covariate.name for covariate in self.covariates],
            ties=self.ties,
            strata=self.strata,
            clusters=None if self.clusters is None else self.clusters[self.customer],
        )

    def supports(self, covariates: int) -> bool:
        needed = max(EVENTS_PER_COVARIATE * covariates, FEWEST_EVENTS)
        return len(np.unique(self.customer[self.event])) >= needed


def estimate_effects(segment: Segment, settings: Settings) -> Iterator[Row]:
    """A ratio that is too unstable to mean anything gives way to a note."""
    unstable: dict[str, list[str]] = {}
    for row in _estimate(segment, settings):
        if row["kind"] == "hazard_ratio" and _is_unstable(row):
            unstable.setdefault(row["covariate"], []).append(row["model"])
        else:
            yield row
    if unstable:
        names = "; ".join(f"{name} in {', '.join(models)}" for name, models in unstable.items())
        yield note(
            f"No hazard ratio (too unstable to mean anything): {names}.",
            "more customers with an event on both sides of the covariate",
        )


def _is_unstable(ratio: Row) -> bool:
    width = 2 * -ndtri(SIGNIFICANCE / 2) * ratio["standard_error"]
    return not max(abs(ratio["coefficient"]), width) <= np.log(LARGEST_FACTOR)


def _estimate(segment: Segment, settings: Settings) -> Iterator[Row]:
    panel = without_restatements(segment.panel)
    training = panel.ended_by(0)
    events = "returning customers" if segment.is_inferred else "churned customers"
    if (seen := panel.customers_in(panel.event & training)) < FEWEST_EVENTS:
        yield note(
            f"No hazard ratios: {seen} {events} seen.",
            f"at least {FEWEST_EVENTS} {events}",
        )
        return
    grouping = [*settings.churn_strata, *filter(None, [settings.churn_cluster_by])]
    if unknown := set(grouping) - {"customer_id", *segment.attributes["attribute"].unique()}:
        yield note(f"No values to group by: {', '.join(sorted(unknown))}.", "that attribute")
    attributes = segment.attributes[~segment.attributes["attribute"].isin(grouping)]
    design = without_overlaps(build_design(panel, attributes, training))
    if not design.covariates:
        yield from _dropped_notes(design.dropped)
        yield note("No hazard ratios: no covariate varies.", "activity or attributes that vary")
        return

    weekly, snapshot = _weekly_and_snapshot(segment, settings, design)
    fit = weekly.fit()
    yield from _dropped_notes(design.dropped | dict(fit.dropped))
    yield from _ratios("time_varying", weekly, fit)
    yield from _tests_and_refit(weekly, fit)
    if snapshot.supports(len(design.covariates)):
        frozen = snapshot.fit()
        own = {name: why for name, why in frozen.dropped.items() if name not in fit.dropped}
        yield from _dropped_notes(dict(own), "snapshot hazard ratio")
        yield from _ratios("snapshot", snapshot, frozen)
    else:
        yield note(
            "No snapshot hazard ratios: too few events.",
            f"{EVENTS_PER_COVARIATE} {events} after week {SNAPSHOT_TENURE} for each covariate",
        )
    yield from _between_and_within(weekly, list(panel.behaviour))


def _weekly_and_snapshot(segment: Segment, settings: Settings, design: Design) -> tuple[_Data, ...]:
    panel = segment.panel
    strata = _groups(segment, settings.churn_strata)
    clusters = None
    if settings.churn_cluster_by or segment.is_inferred:  # A customer's returns are related.
        name = settings.churn_cluster_by or "customer_id"
        own = np.arange(len(strata))
        clusters = np.where(_values(segment, name).isna(), -1 - own, _groups(segment, [name]))

    def data(rows: Integers, stop: Integers, event: Flags) -> _Data:
        customer, matrix = panel.customer[rows], design.matrix.take(rows, axis=0)
        return _Data(
            *(customer, panel.start[rows], stop, event, matrix, design.covariates),
            *(settings.churn_ties, strata[customer], clusters, settings.churn_strata),
        )

    rows, frozen = np.flatnonzero(panel.ended_by(0)), panel.follow(panel.snapshots())
    return (
        data(rows, panel.stop[rows], panel.event[rows]),
        data(frozen.rows, panel.start[frozen.rows] + frozen.duration, frozen.event),
    )


def _values(segment: Segment, attribute: str) -> pd.Series:
    given = segment.attributes[segment.attributes["attribute"] == attribute]
    return given.set_index("customer")["attribute_value"].reindex(range(len(segment.customer_keys)))


def _groups(segment: Segment, attributes: Sequence[str]) -> Integers:
    """A number for each customer, shared by those alike in the attributes."""
    group = np.zeros(len(segment.customer_keys), np.int64)
    for attribute in attributes:
        codes, levels = pd.factorize(_values(segment, attribute), use_na_sentinel=False)
        group = pd.factorize(group * len(levels) + codes)[0]
    return group


def _tests_and_refit(weekly: _Data, fit: CoxFit) -> Iterator[Row]:
    tests = check_proportional_hazards(fit)
    yield from _tests("time_varying", weekly, tests)
    worst = max(tests.by_name, key=lambda name: tests.by_name[name].statistic, default=None)
    if worst is None or tests.by_name[worst].p_value >= SIGNIFICANCE:
        return
    column = [covariate.name for covariate in weekly.covariates].index(worst)
    values = weekly.matrix[:, column].copy()
    # Quarters of the events, so that no stratum is too thin for a baseline of its own.
    quartiles = np.quantile(values[weekly.event], [0.25, 0.5, 0.75], method="lower")
    edges = quartiles.clip(max=values[values < values.max()].max())
    others = [other for other in range(len(weekly.covariates)) if other != column]
    stratified = replace(
        weekly,
        matrix=weekly.matrix.take(others, axis=1),
        covariates=[weekly.covariates[other] for other in others],
        strata=4 * weekly.strata + np.searchsorted(edges, values),
        stratified_on=[*weekly.stratified_on, worst],
    )
    if stratified.covariates:
        refit = stratified.fit()
        yield from _ratios("stratified", stratified, refit)
        yield from _tests("stratified", stratified, check_proportional_hazards(refit))


def _between_and_within(weekly: _Data, behaviour: Sequence[str]) -> Iterator[Row]:
    """Split each behaviour into the customer's mean so far, and this week's departure from it.

    A mean over the whole spell would use the future, and would depend on when the spell ends.
    """
    is_split = np.array(
        [each.name in behaviour and bool(each.standard_deviation) for each in weekly.covariates]
    )
    if not is_split.any():
        return
    if not weekly.supports(len(is_split) + int(is_split.sum())):
        yield note(
            "No between- and within-customer effects: too few events.",
            f"{2 * EVENTS_PER_COVARIATE} customers with an event for each covariate",
        )
        return
    matrix = _split_at_running_means(weekly.matrix, np.flatnonzero(is_split), weekly.customer)
    names = [each.name for each, split in zip(weekly.covariates, is_split, strict=True) if split]
    twins = [
        replace(each, name=f"\0{each.name}") for each in weekly.covariates if each.name in names
    ]
    data = replace(weekly, matrix=matrix, covariates=[*weekly.covariates, *twins])
    for row in _ratios("within_customer", data, data.fit()):
        if row["kind"] == "note" or row["covariate"] in names:
            yield row
        elif row["covariate"].startswith("\0"):
            yield row | {"model": "between_customers", "covariate": row["covariate"][1:]}


def _split_at_running_means(matrix: Floats, columns: Integers, customer: Integers) -> Floats:
    """Take each customer's mean so far out of the columns, and put the means after the last."""
    by_customer = pd.DataFrame(matrix.take(columns, axis=1), copy=False).groupby(customer)
    sums, weeks = by_customer.cumsum().to_numpy(), by_customer.cumcount().to_numpy() + 1
    split = np.empty((len(matrix), matrix.shape[1] + len(columns)))
    for rows in row_blocks(len(matrix)):
        means = sums[rows] / weeks[rows, None]
        np.concatenate([matrix[rows], means], axis=1, out=split[rows])
        split[rows, columns] -= means
    return split


def _ratios(model: str, data: _Data, fit: CoxFit) -> Iterator[Row]:
    if not fit.converged:
        yield note(f"No {model} hazard ratios: the Cox fit did not converge.", "more events")
        return
    robust = fit.robust_standard_errors
    errors = fit.standard_errors if robust is None else robust
    customers = np.flatnonzero(np.bincount(data.customer))
    if data.clusters is not None and len(np.unique(data.clusters[customers])) < FEWEST_EVENTS:
        yield note(
            f"No {model} hazard ratios: too few clusters for errors that can be trusted.",
            f"at least {FEWEST_EVENTS} values of attrition_churn_cluster_by",
        )
        return
    for column, coefficient, error in zip(fit.columns, fit.coefficients, errors, strict=True):
        covariate = data.covariates[column]
        yield _labels("hazard_ratio", model, data) | {
            "covariate": covariate.name,
            "unit": covariate.unit,
            "standard_deviation": covariate.standard_deviation,
            "coefficient": coefficient,
            "standard_error": error,
            "p_value": 2 * ndtr(-abs(coefficient) / error) if error > 0 else None,
            "customers": len(customers),
            "events": int(data.event.sum()),
        }


def _tests(model: str, data: _Data, tests: Proportionality) -> Iterator[Row]:
    for name, test in [*tests.by_name.items(), ("(all)", tests.overall)]:
        if test is not None:
            yield _labels("proportionality", model, data) | {"covariate": name} | vars(test)


def _labels(kind: str, model: str, data: _Data) -> Row:
    return {"kind": kind, "model": model, "stratified_on": ", ".join(data.stratified_on) or None}


def _dropped_notes(dropped: dict[str, str], missing: str = "hazard ratio") -> Iterator[Row]:
    for reason in sorted(set(dropped.values())):
        names = ", ".join(name for name in dropped if dropped[name] == reason)
        needed = {
            "too few events": f"{EVENTS_PER_COVARIATE} customers with an event for each covariate",
            "infinite": "events on both sides of the covariate",
        }.get(reason, "variation of its own among customers of the same tenure")
        yield note(f"No {missing} ({reason}): {names}.", needed)
