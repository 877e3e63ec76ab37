"""Why a score is high: what would lower it most if it were typical of the segment."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit

from attrition.arrays import Flags, Floats, Integers
from attrition.churn.design import Covariate
from attrition.churn.meanings import REASONS, TENURE, meaning_of
from attrition.churn.risk.learners import Features
from attrition.churn.risk.models import RiskModel

# Below this factor on the odds a theme is not worth a mention.
LEAST_ODDS_RATIO = 1.1


def main_reasons(
    model: RiskModel, every_row: Features, rows: Integers, covariates: Sequence[Covariate]
) -> list[list[str]]:
    """Up to three for each of `rows`, strongest first, in the customer's own figures.

    A theme's covariates are reset together, since one of them alone would be covered by the rest.
    """
    features = every_row.take(rows)
    meanings = [*(each.meaning for each in covariates), TENURE, meaning_of("silent_weeks")]
    values = np.column_stack([features.matrix, features.tenure, features.silent_weeks])
    given = [each.given[rows] for each in covariates if each.given is not None]
    given += [features.tenure, features.silent_weeks]
    # Levels are set against their mix, or the commonest could never be a reason.
    is_level = [each.dtype == object for each in given]
    typical = np.where(is_level, values.mean(axis=0), np.quantile(values, 0.5, 0, method="lower"))
    departures = (values - typical) / values.std(axis=0).clip(1e-12)
    can_be_told = (departures != 0) & (departures * [each.bad_side for each in meanings] >= 0)
    odds = _log_odds(model, features)

    rises, leads = [], []
    for theme in dict.fromkeys(meaning.theme for meaning in meanings):
        members = np.array([meaning.theme == theme for meaning in meanings])
        rise = odds - _log_odds(model, _with_values(features, np.where(members, typical, values)))
        lead, is_true = _leading_member(departures[:, members], can_be_told[:, members], rise)
        rises.append(rise * is_true)
        leads.append(np.flatnonzero(members)[lead])

    strongest = np.argsort(-np.array(rises), axis=0, kind="stable")[:REASONS]
    matters = np.take_along_axis(np.array(rises), strongest, 0) >= np.log(LEAST_ODDS_RATIO)
    columns = np.take_along_axis(np.array(leads), strongest, 0)
    medians = [_median(each) for each in given]
    return [
        [meanings[column].words(given[column][row], medians[column]) for column in own[keep]]
        for row, (own, keep) in enumerate(zip(columns.T, matters.T, strict=True))
    ]


def _with_values(features: Features, values: Floats) -> Features:
    matrix, tenure, silent_weeks = values[:, :-2], values[:, -2], values[:, -1]
    return replace(
        features, matrix=matrix, tenure=tenure.astype(np.int64), silent_weeks=silent_weeks
    )


def _leading_member(departures: Floats, can_be_told: Flags, rise: Floats) -> tuple[Integers, Flags]:
    """The member of a theme that departs furthest in the direction that goes with a rise.

    Also whether there is one: with none on that side, there is nothing true to say.
    """
    centred = departures - departures.mean(axis=0)
    direction = (centred * rise[:, None]).mean(axis=0)
    pull = np.where(can_be_told, departures * direction, -np.inf)
    is_true = can_be_told[:, 0] if departures.shape[1] == 1 else pull.max(axis=1) > 0
    return pull.argmax(axis=1), np.asarray(is_true)


def _median(given: NDArray[Any]) -> float:
    """Of the numbers. Text has none."""
    numbers = given[np.isfinite(given)] if given.dtype.kind in "fiu" else np.empty(0)
    return float(np.quantile(numbers, 0.5, method="lower")) if len(numbers) else np.nan


def _log_odds(model: RiskModel, features: Features) -> Floats:
    odds: Floats = logit(model.probability(features).clip(1e-9, 1 - 1e-9))
    return odds
