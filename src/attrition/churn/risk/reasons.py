"""Why a score is high: what would lower it most if it were typical of the segment."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import logit

from attrition.arrays import Floats
from attrition.churn.design import Covariate
from attrition.churn.meanings import Meaning, meaning_of
from attrition.churn.risk.learners import Features
from attrition.churn.risk.models import RiskModel

REASONS = 3
# Below this factor on the odds a theme is not worth a mention.
LEAST_ODDS_RATIO = 1.1
TENURE = Meaning("tenure", "Longer tenure than most", "Shorter tenure than most")


def main_reasons(
    model: RiskModel, features: Features, covariates: Sequence[Covariate]
) -> list[list[str]]:
    """Up to three for each customer, strongest first.

    A theme's covariates are reset together, since one of them alone would be covered by the rest.
    """
    meanings = [
        *(covariate.meaning for covariate in covariates),
        TENURE,
        meaning_of("silent_weeks"),
    ]
    values = np.column_stack([features.matrix, features.tenure, features.silent_weeks])
    typical = np.quantile(values, 0.5, axis=0, method="lower")
    odds = _log_odds(model, features)
    departures = (values - typical) / values.std(axis=0).clip(1e-12)

    rises, words = [], []
    for theme in dict.fromkeys(meaning.theme for meaning in meanings):
        members = np.array([meaning.theme == theme for meaning in meanings])
        reset = np.where(members, typical, values)
        usual = replace(
            features,
            matrix=reset[:, :-2],
            tenure=reset[:, -2].astype(np.int64),
            silent_weeks=reset[:, -1],
        )
        rise = odds - _log_odds(model, usual)
        # Name the member that departs furthest in the direction that goes with a rise.
        own = departures[:, members]
        pull = own * ((own - own.mean(axis=0)) * rise[:, None]).mean(axis=0)
        lead = np.flatnonzero(members)[np.where(own == 0, -np.inf, pull).argmax(axis=1)]
        is_high = departures[np.arange(len(lead)), lead] > 0
        phrases = np.array([[meaning.low, meaning.high] for meaning in meanings], dtype=object)
        # With none on that side there is nothing true to say.
        rises.append(rise * ((pull.max(axis=1) > 0) | (members.sum() == 1)))
        words.append(phrases[lead, is_high.astype(int)])

    strongest = np.argsort(-np.array(rises), axis=0, kind="stable")[:REASONS]
    matters = np.take_along_axis(np.array(rises), strongest, 0) >= np.log(LEAST_ODDS_RATIO)
    chosen = np.take_along_axis(np.array(words), strongest, 0)
    return [texts[keep].tolist() for texts, keep in zip(chosen.T, matters.T, strict=True)]


def _log_odds(model: RiskModel, features: Features) -> Floats:
    odds: Floats = logit(model.probability(features).clip(1e-9, 1 - 1e-9))
    return odds
