"""The design matrix and the scores, on panels whose true hazard is known."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from churn.churn_cases import simulate, table
from sksurv.nonparametric import nelson_aalen_estimator

from attrition.churn.design import build_design
from attrition.churn.effects import estimate_effects
from attrition.churn.panel import NEVER
from attrition.churn.risk.learners import LEARNERS, _expected_events
from attrition.churn.risk.level import forecast_level
from attrition.churn.risk.models import fit_model, landmark_task
from attrition.churn.scoring import compare_out_of_time, score_segment, score_today
from attrition.settings import Settings

MODELS = [name for name in LEARNERS if name != "recency"]


def scores(segment, model, week=0):
    task, rows = landmark_task(segment, week), segment.panel.at_risk_in(week)
    return rows, fit_model(model, task).probability(task.lesson.features.take(rows))


def with_panel(segment, **changes):
    panel = replace(segment.panel, **changes)
    return replace(segment, panel=panel, earlier_panel=panel)


def passing_trouble(bad_week, tenure):
    return np.where(bad_week, 0.04, 0.005)


@pytest.mark.parametrize("model", MODELS)
def test_a_bad_week_is_not_taken_to_last_all_quarter(model):
    segment = simulate(6000, passing_trouble)
    rows, probability = scores(segment, model)
    bad_week = segment.panel.behaviour["bad_week"][rows]
    later_weeks = (1 - 0.2 * 0.04 - 0.8 * 0.005) ** 12
    # Frozen covariates would give 0.41 and 0.06.
    assert probability[bad_week].mean() == pytest.approx(1 - 0.96 * later_weeks, abs=0.025)
    assert probability[~bad_week].mean() == pytest.approx(1 - 0.995 * later_weeks, abs=0.02)


def test_a_renewal_date_raises_the_scores_of_those_who_approach_it():
    segment = simulate(6000, lambda _, tenure: np.where(tenure == 40, 0.3, 0.003))
    probability = table(score_segment(segment), "score").probability
    tenure = segment.panel.start[segment.panel.at_risk_in(0)]
    renews = (tenure > 27) & (tenure <= 40)
    assert probability[renews].mean() == pytest.approx(1 - 0.7 * 0.997**12, abs=0.05)
    assert probability[~renews].mean() == pytest.approx(1 - 0.997**13, abs=0.015)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("seed", range(4))
def test_noise_gives_nearly_equal_scores(model, seed):
    _, probability = scores(simulate(400, lambda *_: 0.01, seed), model)
    assert probability.mean() == pytest.approx(1 - 0.99**13, abs=0.04)
    assert probability.std() < 0.04


def test_chance_bumps_in_the_hazard_by_tenure_do_not_spread_the_scores():
    noise = (simulate(1000, lambda *_: 0.01, seed, weeks=150) for seed in range(6))
    # Calibrated in sample, the spread is 0.018.
    assert np.mean([scores(each, "time_varying_cox")[1].std() for each in noise]) < 0.01


@pytest.mark.parametrize("model", MODELS)
def test_a_backtest_knows_nothing_of_its_future(model):
    segment = simulate(800, passing_trouble)
    panel = segment.panel
    spend = panel.behaviour["spend"] * np.where(panel.week > -13, 1000, 1)
    altered = with_panel(
        segment,
        event_week=np.where(panel.event_week >= -13, NEVER, panel.event_week),
        behaviour=panel.behaviour | {"spend": spend},
    )
    np.testing.assert_array_equal(scores(altered, model, -13)[1], scores(segment, model, -13)[1])


def test_the_model_is_chosen_without_the_weeks_that_check_it():
    segment = simulate(800, passing_trouble)
    panel = segment.panel
    chosen = set()
    for sign in (1, -1):
        # In the last 13 weeks only the newest customers leave, or only the oldest.
        tenure = (panel.start - panel.week)[np.unique(panel.customer, return_index=True)[1]]
        leaves = (sign * (tenure - np.median(tenure)) > 10)[panel.customer]
        event_week = np.where(
            panel.event_week < -13, panel.event_week, np.where(leaves, -13, NEVER)
        )
        rows = compare_out_of_time(with_panel(segment, event_week=event_week))
        chosen |= set(table(rows, "backtest").model)
    assert len(chosen) == 1


def test_scores_do_not_depend_on_the_currency():
    segment = simulate(800, passing_trouble)
    behaviour = segment.panel.behaviour
    converted = with_panel(segment, behaviour=behaviour | {"spend": 100 * behaviour["spend"]})
    np.testing.assert_allclose(scores(converted, "cox")[1], scores(segment, "cox")[1], rtol=1e-4)


@pytest.mark.parametrize("model", MODELS)
def test_the_main_reason_is_what_raises_the_hazard(model):
    trouble = np.random.default_rng(0).random(3000) < 0.3
    segment = simulate(3000, lambda *_: np.where(trouble, 0.04, 0.005)[:, None])
    panel = segment.panel
    tickets = {"tickets_mean_4w": 2.0 * trouble[panel.customer]}
    rows = score_today(with_panel(segment, behaviour=panel.behaviour | tickets), model)
    scored = table(rows, "score")
    named = scored.reason_1 == "Tickets: 2 a week in the last 4 weeks, against a typical 0"
    np.testing.assert_array_equal(named, trouble[scored.customer_key])


def test_the_level_follows_a_season_or_a_drift_but_not_noise():
    weeks = np.arange(-156, -12, 4)
    errors = np.full(len(weeks), 0.05)
    season = 0.5 * np.cos(2 * np.pi * weeks / 52)
    assert forecast_level(weeks, season, errors, 0) == pytest.approx(0.5, abs=0.05)
    assert forecast_level(weeks, weeks / 100, errors, 0) > -0.3
    noise = np.random.default_rng(0).normal(0, 0.3, len(weeks))
    assert forecast_level(weeks, noise, 10 * errors, 0) == pytest.approx(noise.mean(), abs=0.1)


def test_a_rise_in_the_first_year_is_not_taken_for_a_season():
    weeks = np.arange(-52, -12, 4)
    levels = np.tanh((weeks + 32) / 10) / 2
    assert forecast_level(weeks, levels, np.full(len(weeks), 0.05), 0) > 0.4


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("is_inferred", [False, True])
@pytest.mark.parametrize("seed", range(16))
def test_any_small_panel_gives_valid_numbers_or_a_note(seed, is_inferred):
    random = np.random.default_rng(seed)
    rate = random.choice([0, 0.02, 0.05, 0.1, 0.5, 1])
    segment = simulate(random.integers(1, 200), lambda *_: rate, seed, random.integers(1, 90))
    segment = replace(segment, is_inferred=is_inferred)
    rows = [*estimate_effects(segment, Settings()), *score_segment(segment)]
    assert all(np.isfinite(v) for row in rows for v in row.values() if isinstance(v, float))
    probabilities = [row["probability"] for row in rows if row["kind"] == "score"]
    assert all(0 < probability < 1 for probability in probabilities)
    assert len(probabilities) in (0, (segment.panel.week == 0).sum())
    assert probabilities or any(row["kind"] == "note" for row in rows)


def test_attributes_become_numbers_or_levels_against_the_commonest():
    panel = simulate(300, passing_trouble).panel
    keys = np.arange(300)
    columns = {
        "plan": np.select([keys < 160, keys < 260, keys < 280], ["basic", "pro", None], keys),
        "seats": np.where(keys < 15, "n/a", keys % 7),
        "planet": np.full(300, "Earth"),
    }
    attributes = pd.concat(
        pd.DataFrame({"customer": keys, "attribute": name, "attribute_value": values})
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


def test_among_many_segments_a_small_one_keeps_its_scores():
    segment = simulate(450, passing_trouble)
    few, many = (list(score_segment(segment, segments=count)) for count in (10, 11))
    for kind in ("score", "earlier_score", "backtest"):
        assert len(table(few, kind))
        assert table(many, kind).equals(table(few, kind))
    assert set(table(few, "comparison").split) == {"by_customer", "out_of_time"}
    assert set(table(many, "comparison").split) == {"out_of_time"}

    scored_elsewhere = replace(segment, is_scored=np.zeros(450, bool))
    [note] = score_segment(scored_elsewhere, segments=11)
    assert note["needed"] == "500 customers, or at most 10 segments"


def test_expected_events_are_those_of_nelson_and_aalen_at_each_landmark():
    lesson = landmark_task(simulate(300, passing_trouble), 0).lesson
    cohort, expected = lesson.cohort, _expected_events(lesson.cohort, lesson.landmark)
    landmarks = np.unique(lesson.landmark[cohort.event])
    assert len(landmarks) > 5
    for own in (lesson.landmark == each for each in landmarks):
        times, hazard = nelson_aalen_estimator(cohort.event[own], cohort.duration[own])
        assert expected[own] == pytest.approx(hazard[np.searchsorted(times, cohort.duration[own])])
