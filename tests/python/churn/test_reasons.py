"""Reasons are bad news that a reader could act on, in figures that they would use."""

from types import SimpleNamespace

import numpy as np
import pytest
from scipy.special import expit

from attrition.churn.meanings import meaning_of
from attrition.churn.risk.learners import Features
from attrition.churn.risk.reasons import main_reasons


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("spend_trend_8w", -50, "Spend: 200 lower in the last 4 weeks than in the 4 before"),
        ("spend_trend_8w", 50, None),
        ("active_share_4w", 1, None),
        ("tickets_trend_8w", 0.75, "Tickets: 3 higher in the last 4 weeks than in the 4 before"),
        ("tickets_mean_lifetime", 0.25, "Tickets: 13 a year overall, against a typical 0"),
    ],
)
def test_any_departure_raises_the_risk_and_only_bad_news_is_told(name, value, words):
    given, same = np.array([value, 0.0, 0.0]), np.zeros(3, np.int64)
    features = Features(given[:, None], same, same)
    model = SimpleNamespace(probability=lambda rows: expit(abs(rows.matrix[:, 0])))
    covariate = SimpleNamespace(meaning=meaning_of(name), given=given)
    reasons = main_reasons(model, features, np.arange(3), [covariate])
    assert reasons == [[words] if words else [], [], []]
