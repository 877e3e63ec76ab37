"""Hazard ratios, scores and a backtest for every segment, as one table of several kinds."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy.stats import norm

from attrition.churn.design import EVENTS_PER_COVARIATE
from attrition.churn.panel import HORIZON_WEEKS, Flags, Floats, Panel, signal_names
from attrition.churn.risk import FEWEST_EVENTS, Hazards, fit_hazards, score

SEASON_WEEKS = 91  # A year, half a year to compare with it, and the horizon.

SCHEMA = pa.schema(
    [
        ("segment", pa.string()),
        ("kind", pa.string()),
        # hazard_ratio
        ("covariate", pa.string()),
        ("unit", pa.string()),
        ("standard_deviation", pa.float64()),
        ("coefficient", pa.float64()),
        ("standard_error", pa.float64()),
        ("p_value", pa.float64()),
        ("customers", pa.int64()),
        ("events", pa.int64()),
        # score and backtest
        ("customer_key", pa.int32()),
        ("probability", pa.float64()),
        ("was_lost", pa.bool_()),
        # note
        ("reason", pa.string()),
        ("needed", pa.string()),
    ]
)

Row = dict[str, Any]


def fit_churn(
    spells: pa.Table,
    weeks: pa.Table,
    spans: pa.Table,
    attributes: pa.Table,
    signals: pa.Table,
) -> pa.Table:
    """Fit each segment on its `weeks`, or on its `spans` if it has no activity."""
    everyone = spells.to_pandas()
    keyed = attributes.to_pandas().merge(everyone[["segment", "customer_id", "customer_key"]])
    rows: list[Row] = []
    for segment, members in everyone.groupby("segment", sort=True):
        has_activity = members["segment_has_activity"].iloc[0]
        is_inferred = bool(members["is_inferred"].iloc[0])
        if is_inferred and not has_activity:
            found = [_note("There is nothing to learn churn from.", "activity, or churned_at")]
        else:
            source = weeks if has_activity else spans
            is_member = pc.is_in(source["customer_key"], pa.array(members["customer_key"]))
            panel = Panel.from_table(source.filter(is_member), signal_names(signals))
            found = list(fit_segment(panel, keyed[keyed["segment"] == segment], is_inferred))
        rows += [{"segment": segment, **row} for row in found]
    return pa.Table.from_pylist(rows, schema=SCHEMA)


def fit_segment(panel: Panel, attributes: pd.DataFrame, is_inferred: bool) -> Iterator[Row]:
    hazards = fit_hazards(panel, attributes, 0, clustered=is_inferred)
    if hazards is None:
        events = "returning customers" if is_inferred else "churned customers"
        yield _note(
            f"No hazard ratios or scores: {panel.customers_in(panel.event)} {events} seen.",
            f"at least {FEWEST_EVENTS} {events}",
        )
        return
    yield from _hazard_ratios(panel, hazards)

    enough = (
        f"at least {FEWEST_EVENTS} customers lost and {FEWEST_EVENTS} kept over {HORIZON_WEEKS} "
        "weeks that have been seen in full"
    )
    scores = score(panel, hazards, 0)
    if scores is None:
        yield _note("No scores: too few outcomes are known.", enough)
        return
    yield from _predictions("score", panel, *scores)
    if panel.week[panel.start > 0].min() > -SEASON_WEEKS:
        yield _note(
            "The history is too short to show a season, so the scores assume there is none.",
            f"{SEASON_WEEKS} weeks of history",
        )
    del hazards  # Its matrix is as large as the panel.

    earlier = fit_hazards(panel, attributes, -HORIZON_WEEKS)
    backtest = score(panel, earlier, -HORIZON_WEEKS) if earlier else None
    if backtest is None:
        yield _note(
            "The scores could not be checked out of time.",
            f"{enough}, ending {HORIZON_WEEKS} weeks before the as-of date",
        )
    else:
        yield from _predictions("backtest", panel, *backtest)


def _hazard_ratios(panel: Panel, hazards: Hazards) -> Iterator[Row]:
    cox = hazards.cox
    dropped = hazards.design.dropped | (dict(cox.dropped) if cox else {})
    for reason in sorted(set(dropped.values())):
        names = ", ".join(name for name in dropped if dropped[name] == reason)
        needed = {
            "too few events": f"{EVENTS_PER_COVARIATE} customers with an event for each covariate",
            "infinite": "events on both sides of the covariate",
        }.get(reason, "variation of its own among customers of the same tenure")
        yield _note(f"No hazard ratio ({reason}): {names}.", needed)
    if cox is None:
        yield _note("Scores rest on tenure alone.", "activity or attributes that vary")
        return
    if not cox.converged:
        yield _note("No hazard ratios: the Cox fit did not converge.", "more events")
        return
    robust = cox.robust_standard_errors
    errors = cox.standard_errors if robust is None else robust
    covariates = {covariate.name: covariate for covariate in hazards.design.covariates}
    customers = panel.customers_in(hazards.training)
    for name, coefficient, error in zip(cox.names, cox.coefficients, errors, strict=True):
        yield {
            "kind": "hazard_ratio",
            "covariate": name,
            "unit": covariates[name].unit,
            "standard_deviation": covariates[name].standard_deviation,
            "coefficient": coefficient,
            "standard_error": error,
            "p_value": 2 * norm.sf(abs(coefficient) / error) if error > 0 else None,
            "customers": customers,
            "events": int(panel.event[hazards.training].sum()),
        }


def _predictions(kind: str, panel: Panel, rows: Flags, probabilities: Floats) -> Iterator[Row]:
    for key, probability, lost in zip(
        panel.customer[rows].tolist(), probabilities, panel.lost[rows].tolist(), strict=True
    ):
        was_lost = lost if kind == "backtest" else None
        yield {"kind": kind, "customer_key": key, "probability": probability, "was_lost": was_lost}


def _note(reason: str, needed: str) -> Row:
    return {"kind": "note", "reason": reason, "needed": needed}
