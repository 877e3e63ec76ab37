"""Concordance, its intervals, and the comparison of models, against peers and known answers."""

import numpy as np
import pytest
from churn.churn_cases import simulate, table
from lifelines import KaplanMeierFitter
from lifelines.utils import concordance_index
from sksurv.ensemble import GradientBoostingSurvivalAnalysis, RandomSurvivalForest
from sksurv.metrics import concordance_index_censored
from sksurv.util import Surv

from attrition.churn.panel import Cohort
from attrition.churn.risk.comparison import observed_shares, run_trials, top_decile_lift
from attrition.churn.risk.concordance import concordance
from attrition.churn.risk.models import snapshot_task
from attrition.churn.scoring import score_segment


def draw(seed, size=300):
    random = np.random.default_rng(seed)
    risk = random.normal(size=size)
    life, seen = (
        random.geometric(0.05 * np.exp(0.7 * risk.clip(-3, 3))),
        random.integers(1, 60, size),
    )
    return Cohort(np.arange(size), np.minimum(life, seen), life <= seen, seen), risk, random


@pytest.mark.parametrize("seed", range(5))
def test_concordance_equals_both_peers_with_ties(seed):
    cohort, risk, _ = draw(seed)
    risk = risk.round(1)
    ours = concordance(cohort.duration, cohort.event, risk).value
    assert ours == pytest.approx(concordance_index(cohort.duration, -risk, cohort.event))
    assert ours == pytest.approx(concordance_index_censored(cohort.event, cohort.duration, risk)[0])


def test_weekly_concordance_compares_the_scores_of_the_week_of_each_event():
    duration, event = np.array([1, 2, 2]), np.array([True, True, False])
    # Week 1: 5 beats 1 and loses to 9. Week 2: 4 beats 3.
    found = concordance(duration, event, np.array([5.0, 1, 4, 9, 3]), weekly=True)
    assert found.value == pytest.approx(2 / 3)
    assert concordance(duration, np.zeros(3, bool), np.ones(3)) is None


def test_errors_match_the_spread_over_repeated_samples():
    own, paired = [], []
    for seed in range(300):
        cohort, risk, random = draw(seed)
        noisier = risk + random.normal(0, 0.5, len(risk))
        first, second = (concordance(cohort.duration, cohort.event, s) for s in (risk, noisier))
        own.append(first)
        paired.append(first - second)
    for results in (own, paired):
        errors = np.mean([each.standard_error for each in results])
        assert errors == pytest.approx(np.std([each.value for each in results]), rel=0.12)


def test_observed_shares_match_lifelines():
    cohort, _, _ = draw(0)
    peer = KaplanMeierFitter().fit(cohort.duration, cohort.event)
    shares = observed_shares(cohort, is_inferred=False)
    assert list(shares) == [13, 26, 52]
    for weeks, share in shares.items():
        lower, upper = 1 - peer.confidence_interval_.asof(weeks).to_numpy()[::-1]
        assert list(share.values()) == pytest.approx([1 - peer.predict(weeks), lower, upper])


def test_a_score_that_tells_nobody_apart_has_no_lift():
    cohort, _, _ = draw(0)
    assert top_decile_lift(cohort, np.zeros(300), is_inferred=False) == pytest.approx(1)


def test_updates_raise_concordance_only_when_trouble_passes():
    segment = simulate(5000, lambda bad_week, _: np.where(bad_week, 0.05, 0.005))
    rows = table(score_segment(segment), "comparison").query("model == 'time_varying_cox'")
    updated = rows[rows.protocol == "updated_weekly"]
    # 5 in 7 events fall in a bad week, against 1 in 5 of all weeks.
    np.testing.assert_allclose(updated.concordance, 0.5 + (5 / 7 - 1 / 5) / 2, atol=0.04)
    assert (updated.gain_over_frozen > 4 * updated.gain_over_frozen_error).all()


def test_the_trees_rank_as_well_as_scikit_survival_s():
    first, second = np.random.default_rng(1).normal(size=(2, 2500, 1))
    hazard = 0.008 * np.exp(1.2 * (first * second > 0) + 0.8 * np.abs(first))
    fixed = {"first": np.tile(first, 81), "second": np.tile(second, 81)}
    task, unseen = snapshot_task(simulate(2500, lambda *_: hazard, **fixed))
    seen, features = task.lesson.cohort, task.lesson.features
    peers = {
        "survival_forest": RandomSurvivalForest(40, min_samples_leaf=15, random_state=0),
        "boosted_survival": GradientBoostingSurvivalAnalysis(n_estimators=60, random_state=0),
    }
    trials = run_trials(task, unseen)
    for name in peers:
        trial = trials[name]
        outcome = Surv.from_arrays(seen.event, seen.duration)
        peer = peers[name].fit(features.take(seen.rows).for_trees, outcome)
        risk = peer.predict(features.take(unseen.rows).for_trees)
        gain = trial.concordances["frozen"] - concordance(unseen.duration, unseen.event, risk)
        assert gain.value > -2 * gain.standard_error, name
