"""The design matrix and the scores, on panels whose true hazard is known."""

import numpy as np
import pandas as pd
import pytest

from attrition.churn.design import build_design
from attrition.churn.fit import fit_segment
from attrition.churn.landmark import expected_miss
from attrition.churn.panel import Panel
from attrition.churn.risk import fit_hazards, score

NO_ATTRIBUTES = pd.DataFrame(
    columns=["customer_key", "attribute", "attribute_value", "attribute_number"]
)


def simulate(customers, hazard, seed=0, weeks=80):
    """`hazard` maps a flag that is redrawn every week, and tenure, to a weekly chance of churn."""
    random = np.random.default_rng(seed)
    week = np.broadcast_to(np.arange(-weeks, 1), (customers, weeks + 1))
    tenure = week - random.integers(-weeks, 0, (customers, 1))
    bad_week = random.random(week.shape) < 0.2
    leaves = (random.random(week.shape) < hazard(bad_week, tenure)) & (tenure >= 0) & (week < 0)
    churn_week = np.where(leaves, week, 99).min(axis=1, keepdims=True)
    rows = (tenure >= 0) & (week <= churn_week)
    return Panel(
        customer=np.nonzero(rows)[0],
        week=week[rows],
        start=tenure[rows],
        stop=tenure[rows] + 1,
        event=(week == churn_week)[rows],
        lost=(churn_week < week + 13)[rows],
        behaviour={"bad_week": bad_week[rows], "spend": random.lognormal(0, 2, rows.sum())},
    )


def scores(panel, week=0):
    return score(panel, fit_hazards(panel, NO_ATTRIBUTES, week), week)


def passing_trouble(bad_week, tenure):
    return np.where(bad_week, 0.04, 0.005)


def test_a_bad_week_is_not_taken_to_last_all_quarter():
    panel = simulate(6000, passing_trouble)
    rows, probability = scores(panel)
    bad_week = panel.behaviour["bad_week"][rows]
    later_weeks = (1 - 0.2 * 0.04 - 0.8 * 0.005) ** 12
    # Frozen covariates would give 0.41 and 0.06.
    assert probability[bad_week].mean() == pytest.approx(1 - 0.96 * later_weeks, abs=0.02)
    assert probability[~bad_week].mean() == pytest.approx(1 - 0.995 * later_weeks, abs=0.02)


def test_a_renewal_date_raises_the_scores_of_those_who_approach_it():
    panel = simulate(6000, lambda _, tenure: np.where(tenure == 40, 0.3, 0.003))
    rows, probability = scores(panel)
    renews = (panel.start[rows] > 27) & (panel.start[rows] <= 40)
    assert probability[renews].mean() == pytest.approx(1 - 0.7 * 0.997**12, abs=0.05)
    assert probability[~renews].mean() == pytest.approx(1 - 0.997**13, abs=0.015)


@pytest.mark.parametrize("seed", range(4))
def test_noise_gives_nearly_equal_scores(seed):
    _, probability = scores(simulate(400, lambda *_: 0.01, seed))
    assert probability.mean() == pytest.approx(1 - 0.99**13, abs=0.04)
    assert probability.std() < 0.04


def test_a_backtest_knows_nothing_of_its_future():
    panel = simulate(800, passing_trouble)
    altered = Panel(
        **vars(panel)
        | {
            "event": panel.event ^ (panel.week >= -13),
            "lost": panel.lost ^ (panel.week > -26),
            "behaviour": panel.behaviour
            | {"spend": panel.behaviour["spend"] * np.where(panel.week > -13, 1000, 1)},
        }
    )
    np.testing.assert_allclose(scores(altered, -13)[1], scores(panel, -13)[1], rtol=1e-12)


def test_scores_do_not_depend_on_the_currency():
    panel = simulate(800, passing_trouble)
    in_cents = panel.behaviour | {"spend": 100 * panel.behaviour["spend"]}
    converted = Panel(**vars(panel) | {"behaviour": in_cents})
    np.testing.assert_allclose(scores(converted)[1], scores(panel)[1], rtol=1e-6)


def test_a_season_counts_only_once_it_has_recurred():
    def season(week):
        return np.cos(2 * np.pi * week / 52)

    assert expected_miss({w: season(w) for w in range(-117, -12, 4)} | {-52: 1}, 0) > 0.9
    assert abs(expected_miss({w: season(w) for w in range(-64, -12, 4)}, 0)) < 0.01


@pytest.mark.parametrize("seed", range(12))
def test_any_small_panel_gives_valid_scores_or_a_note(seed):
    random = np.random.default_rng(seed)
    rate = random.choice([0, 0.02, 0.1, 1])
    panel = simulate(random.integers(1, 120), lambda *_: rate, seed, random.integers(1, 60))
    rows = list(fit_segment(panel, NO_ATTRIBUTES, is_inferred=False))
    probabilities = [row["probability"] for row in rows if row["kind"] == "score"]
    assert all(0 < probability < 1 for probability in probabilities)
    assert len(probabilities) in (0, (panel.week == 0).sum())
    assert probabilities or any(row["kind"] == "note" for row in rows)


def test_attributes_become_numbers_or_levels_against_the_commonest():
    panel = simulate(300, passing_trouble)
    keys = np.arange(300)
    columns = {
        "plan": np.select([keys < 160, keys < 260, keys < 280], ["basic", "pro", None], keys),
        "seats": np.where(keys < 15, "n/a", keys % 7),
        "planet": np.full(300, "Earth"),
    }
    attributes = pd.concat(
        pd.DataFrame({"customer_key": keys, "attribute": name, "attribute_value": values})
        for name, values in columns.items()
    )
    attributes["attribute_value"] = attributes.attribute_value.astype("str")
    attributes["attribute_number"] = pd.to_numeric(attributes.attribute_value, errors="coerce")
    design = build_design(panel, attributes, panel.ended_by(0))
    assert {each.name: each.unit for each in design.covariates[2:]} == {
        "plan = pro": "against basic",
        "plan = (missing)": "against basic",
        "plan = (other)": "against basic",
        "seats": "one standard deviation, own scale",
        "seats = (missing)": "against the median",
    }
    assert design.dropped == {"planet": "constant"}
