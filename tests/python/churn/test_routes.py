import numpy as np
import pytest

from attrition.churn.routes.clustering import choose_k, cluster
from attrition.churn.routes.features import Levels
from attrition.churn.routes.fit import find_routes


def levels(name, baseline, recent=None, latest=None, direction=0):
    recent = baseline if recent is None else recent
    overall, weeks = (3 * baseline + recent) / 4, np.full(len(baseline), 48.0)
    latest = recent if latest is None else latest
    return Levels(name, direction, False, weeks, overall, baseline, recent, latest)


@pytest.fixture(scope="module")
def planted():
    """Four kinds of customer. Those who fade end up exactly as quiet as the always quiet."""
    random = np.random.default_rng(0)
    kind = random.integers(4, size=400)

    def about(*means):
        return np.array(means)[kind] * random.lognormal(0, 0.1, len(kind))

    return kind, {
        "active_days": levels("active days", about(4, 0.7, 4, 4), about(4, 0.7, 0.7, 4)),
        "signal_1": levels("errors", about(0.1, 0.1, 0.1, 0.1), None, about(0, 0, 0, 2), 1),
        "signal_2": levels("constant", np.ones(len(kind))),
    }


def test_planted_routes_are_found_and_named_for_lost_and_current_customers(planted):
    kind, measures = planted
    routes, _ = find_routes(measures, lost=np.arange(len(kind)) < 300)
    assert routes == np.array(["Steady", "Low intensity", "Fading", "Errors surge"])[kind].tolist()


def test_customers_still_at_risk_do_not_shape_the_routes(planted):
    kind, measures = planted
    routes, _ = find_routes(measures, lost=kind != 3)
    assert "Errors surge" not in routes


def test_a_signal_that_falls_on_its_own_is_a_route():
    downgrades = np.arange(200) % 2 == 0
    seats = np.random.default_rng(1).uniform(5, 10, 200)
    measures = {
        "active_days": levels("active days", np.ones(200)),
        "signal_1": levels("seats", seats, np.where(downgrades, 1, seats), direction=-1),
    }
    routes, _ = find_routes(measures, np.ones(200, bool))
    assert routes == np.where(downgrades, "Falling seats", "Steady seats").tolist()


@pytest.mark.parametrize(
    "days",
    [np.ones(300), np.zeros(300), 0.23 + 0.02 * (np.arange(300) % 2), np.arange(49.0) % 2 * 5],
    ids=["identical", "never active", "monthly invoices", "too few"],
)
def test_no_routes_is_an_answer(days):
    assert find_routes({"active_days": levels("days", days)}, np.ones(len(days), bool)) is None


@pytest.mark.parametrize("traits", [3, 5])
def test_one_round_cloud_has_no_stable_clustering(traits):
    assert cluster(np.random.default_rng(2).normal(size=(200, traits)), lambda _: True) is None


@pytest.mark.parametrize(
    ("silhouettes", "unstable", "expected"),
    [
        ({2: 0.3, 3: 0.5, 4: 0.4}, [], 3),
        ({2: 0.3, 3: 0.5, 4: 0.4}, [3], 4),
        ({3: 0.5, 4: 0.46, 5: 0.44}, [], 4),
        ({3: 0.8, 4: 0.78}, [], 3),
        ({2: 0.5, 3: 0.3}, [], 3),
        ({2: 0.5, 3: 0.3}, [3], 2),
        ({2: 0.8, 3: 0.5}, [], 2),
        ({5: 0.35, 6: 0.36}, [], 5),
        ({5: 0.5, 6: 0.7}, [], 6),
        ({2: 0.2, 3: 0.2}, [], None),
        ({2: 0.7, 3: 0.5}, [2, 3], None),
    ],
)
def test_choice_of_k(silhouettes, unstable, expected):
    assert choose_k(silhouettes, lambda k: 0.5 if k in unstable else 0.9, traits=4) == expected
