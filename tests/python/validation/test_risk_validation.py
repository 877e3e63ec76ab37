"""The oracle and the teaching comparisons on risk, on the demo."""

import shutil

import pytest
from builds import run_dbt


@pytest.fixture(scope="module")
def taught(demo, tmp_path_factory):
    folder = tmp_path_factory.mktemp("risk_teaching")
    shutil.copy(demo.database, folder)
    built = run_dbt(folder, {"attrition_teaching": True}, "validation_risk_mistakes+")
    assert built.returncode == 0, built.output
    return built


def test_no_model_beats_the_oracle(demo):
    oracle = demo.query("from validation__oracle")
    assert len(oracle) == 2 * 2 * 2
    assert (oracle.best_model_concordance < oracle.concordance_upper).all()
    assert oracle.best_model_concordance.mean() < oracle.concordance.mean() < 0.85


def test_calling_the_censored_stayers_understates_churn(taught):
    naive = taught.query("from validation__naive_classifier")
    assert (naive.censored_share > 0.1).all()
    assert (naive.predicted < naive.observed).all()
    assert naive.groupby("segment").size().min() >= 3
    assert list(naive.groupby("segment").share_of_top_decile.sum()) == pytest.approx([1, 1])


def test_each_correction_beats_its_first_attempt(taught):
    attempts = taught.query("from validation__first_attempts")
    faults = attempts[~attempts.measure.str.startswith("concordance")]
    assert len(faults) == 2 * 3
    assert (faults.corrected < faults.first_attempt).all()
