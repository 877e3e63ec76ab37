"""The hazard ratios of a segment, on panels whose true effects are known."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from churn.churn_cases import simulate, table
from lifelines import CoxPHFitter

from attrition.churn.effects import estimate_effects
from attrition.settings import Settings
from attrition.settings.table import settings_table


def ratios(segment, **settings):
    found = table(estimate_effects(segment, Settings(**settings)), "hazard_ratio")
    return found.set_index(["model", "covariate"])


def with_attribute(segment, name, values):
    given = {"customer": range(len(values)), "attribute": name, "attribute_value": values}
    return replace(segment, attributes=pd.DataFrame(given).assign(attribute_number=np.nan))


@pytest.fixture(scope="module")
def opposed():
    """Heavy users are safer, but a week above a customer's own habit is dangerous."""
    random = np.random.default_rng(0)
    habit, swing = random.normal(0, 1, (4000, 1)), random.normal(0, 1, (4000, 81))
    hazard = 0.015 * np.exp(1.0 * swing - 0.6 * habit)
    return simulate(4000, lambda *_: hazard, use=20 + habit + swing)


def test_a_snapshot_reverses_an_effect_that_the_split_explains(opposed):
    use = ratios(opposed).xs("use", level="covariate")
    z = use.coefficient / use.standard_error
    assert z["snapshot"] < -2 < 2 < z["time_varying"]
    assert z["between_customers"] < -2 < 2 < z["within_customer"]


def test_the_snapshot_matches_lifelines_with_delayed_entry_and_strata(opposed):
    plan = np.random.default_rng(1).choice(["a", "b", "c"], 4000)
    panel = opposed.panel
    weeks = pd.DataFrame({key: value for key, value in vars(panel).items() if key != "behaviour"})
    weeks["bad_week"] = panel.behaviour["bad_week"]
    # Nobody is seen before week -60, so older customers enter late.
    seen = (weeks.week >= -60).to_numpy()
    cut = {key: weeks[key].to_numpy()[seen] for key in vars(panel) if key != "behaviour"}
    panel = replace(panel, **cut, behaviour={"bad_week": panel.behaviour["bad_week"][seen]})
    segment = with_attribute(replace(opposed, panel=panel), "plan", plan)
    ours = ratios(segment, churn_strata=["plan"]).loc["snapshot", "bad_week"]

    first = weeks.query("-60 <= week < 0 and start >= 13").groupby("customer").first()
    first["exit"] = first.start + first.event_week.clip(upper=-1) - first.week + 1
    first = first.assign(left=first.event_week < 0, plan=plan[first.index])
    assert first.start.nunique() > 5
    peer = CoxPHFitter().fit(
        first, "exit", "left", entry_col="start", strata="plan", formula="bad_week"
    )
    assert ours.coefficient == pytest.approx(peer.params_.item(), abs=1e-5)
    assert ours.standard_error == pytest.approx(peer.standard_errors_.item(), rel=1e-4)
    assert ours.stratified_on == "plan"


def test_the_refit_is_stratified_on_the_effect_that_fades():
    segment = simulate(4000, lambda bad, tenure: np.where(bad & (tenure < 10), 0.1, 0.01))
    tests = table(estimate_effects(segment, Settings()), "proportionality")
    tests = tests.set_index(["model", "covariate"]).sort_index()
    assert tests.p_value["time_varying", "bad_week"] < 1e-6
    assert set(tests.stratified_on["stratified"]) == {"bad_week"}
    assert tests.p_value["stratified", "(all)"] > 0.05


def test_clusters_widen_the_errors_of_what_their_members_share():
    random = np.random.default_rng(2)
    company = np.arange(3000) % 30
    shock, size = random.normal(0, 0.7, (2, 30))[:, company, None]
    segment = simulate(3000, lambda *_: 0.02 * np.exp(shock), size=np.tile(5 + size, 81))
    named = with_attribute(segment, "company", company.astype(str))
    key = ("time_varying", "size")
    plain, clustered = ratios(segment).loc[key], ratios(named, churn_cluster_by="company").loc[key]
    assert clustered.coefficient == pytest.approx(plain.coefficient)
    assert clustered.standard_error > 3 * plain.standard_error


def test_breslow_ties_give_a_smaller_effect_than_efron():
    segment = simulate(1000, lambda bad, _: np.where(bad, 0.5, 0.1))
    efron, breslow = (
        ratios(segment, churn_ties=ties).coefficient["time_varying", "bad_week"]
        for ties in ("efron", "breslow")
    )
    assert breslow == pytest.approx(np.log(5), abs=0.15)
    assert efron > breslow + 0.1


def test_a_sum_of_other_covariates_is_left_out_and_named():
    first, second, noise = np.random.default_rng(3).normal(0, 1, (3, 500, 81))
    parts = {"first": first, "second": second, "both": first + second + 0.1 * noise}
    segment = simulate(500, lambda *_: 0.02, **{name: 50 + each for name, each in parts.items()})
    notes = table(estimate_effects(segment, Settings()), "note")
    assert "No hazard ratio (mostly explained by other covariates): both." in set(notes.reason)


def test_strata_must_be_listed_attributes():
    given = (
        "{attrition_customers: {path: c.csv, attributes: [plan]}, attrition_churn_strata: [pln]}"
    )
    assert "attrition_churn_strata names 'pln'" in settings_table(given)["problem"][0].as_py()


def test_a_ratio_that_rests_on_a_handful_of_events_is_withheld():
    doomed = np.random.default_rng(0).random((1500, 81)) < 0.02
    segment = simulate(1500, lambda *_: np.where(doomed, 0.9, 0.0002), doomed=doomed)
    rows = list(estimate_effects(segment, Settings()))
    found = table(rows, "hazard_ratio")
    assert "doomed" not in set(found[found.model == "time_varying"].covariate)
    assert found.coefficient.abs().max() < np.log(100)
    assert table(rows, "note").reason.str.contains("unstable.*doomed in time_varying").any()
