import numpy as np
import pandas as pd
import pytest
from lifelines import CoxPHFitter, CoxTimeVaryingFitter
from numpy.testing import assert_allclose
from scipy.optimize import linprog, minimize
from scipy.special import logsumexp
from sksurv.linear_model import CoxPHSurvivalAnalysis
from sksurv.util import Surv

from attrition.churn.cox.fit import fit_cox

pytestmark = pytest.mark.filterwarnings("ignore:Starting with pandas", "error::RuntimeWarning")

NAMES = ["a", "b", "c"]


def random_case(seed, size=200, tied=True, delayed=True):
    random = np.random.default_rng(seed)
    covariates = random.normal(size=(size, 3))
    covariates[:, 2] = covariates[:, 2] > 0
    start = random.integers(0, 6, size) * float(delayed)
    wait = random.exponential(8 * np.exp(-covariates @ [0.5, -0.3, 0.4]))
    stop = start + (np.ceil(wait) if tied else wait)
    return start, stop, random.random(size) < 0.7, covariates


def as_frame(start, stop, event, covariates):
    return pd.DataFrame(covariates, columns=NAMES).assign(start=start, stop=stop, event=event)


def test_three_people_by_hand():
    # With r = exp(beta) the likelihood is r / (2r + 1) * 1 / (r + 1), greatest where 2r^2 = 1.
    fit = fit_cox([0, 0, 0], [1, 2, 3], [1, 1, 0], [[1], [0], [1]], ["x"])
    r = 0.5**0.5
    assert_allclose(fit.coefficients, [np.log(r)])
    assert_allclose(fit.optimum.value, np.log(r / (2 * r + 1) / (r + 1)))
    assert_allclose(fit.covariance, [[1 / (2 * r / (2 * r + 1) ** 2 + r / (r + 1) ** 2)]])
    assert fit.robust_standard_errors is None


@pytest.mark.parametrize(
    ("ties", "ratio"),
    [
        ("breslow", 2),  # r / (r + 2)^2
        ("efron", 6**0.5),  # r / ((r + 2)(r + 3) / 2)
    ],
)
def test_a_tie_by_hand(ties, ratio):
    fit = fit_cox([0, 0, 0], [1, 1, 1], [1, 1, 0], [[1], [0], [0]], ["x"], ties=ties)
    assert_allclose(np.exp(fit.coefficients), [ratio])


def test_entering_at_an_event_time_is_too_late_for_it():
    # The third row misses time 1: r / (r + 1) * 1 / (r + 1) is greatest at r = 1.
    fit = fit_cox([0, 0, 1], [1, 2, 3], [1, 1, 0], [[1], [0], [1]], ["x"])
    assert_allclose(fit.coefficients, [0], atol=1e-12)
    assert_allclose(fit.optimum.value, np.log(1 / 4))


@pytest.mark.parametrize("seed", range(6))
def test_matches_lifelines(seed):
    case = random_case(seed, tied=seed % 2)
    strata = np.arange(200) % (1 + seed // 2)
    fit = fit_cox(*case, NAMES, strata=strata)
    peer = CoxTimeVaryingFitter().fit(
        as_frame(*case).assign(group=strata), "event", strata=["group"]
    )
    assert_allclose(fit.coefficients, peer.params_, atol=1e-6)
    assert_allclose(fit.standard_errors, peer.standard_errors_, atol=1e-6)
    assert_allclose(fit.optimum.value, peer.log_likelihood_)


def test_clustered_errors_match_lifelines():
    case = random_case(1, tied=False, delayed=False)
    clusters = np.array([f"customer {row // 4}" for row in range(200)])
    frame = as_frame(*case).drop(columns="start").assign(cluster=clusters)
    peer = CoxPHFitter().fit(frame, "stop", "event", cluster_col="cluster")
    fit = fit_cox(*case, NAMES, clusters=clusters)
    assert_allclose(fit.robust_standard_errors, peer.standard_errors_, rtol=1e-4)


def test_breslow_matches_scikit_survival():
    _, stop, event, covariates = case = random_case(2, delayed=False)
    peer = CoxPHSurvivalAnalysis(tol=1e-12).fit(covariates, Surv.from_arrays(event, stop))
    fit = fit_cox(*case, NAMES, ties="breslow")
    assert_allclose(fit.coefficients, peer.coef_, rtol=1e-6)
    assert_allclose(np.diff(fit.linear_predictor(covariates)), np.diff(peer.predict(covariates)))


def test_a_stratum_with_no_events_changes_nothing():
    start, stop, event, covariates = random_case(3)
    strata = np.array(["x", "y", "quiet", "x"] * 50)
    rows = strata != "quiet"
    case = (start, stop, event & rows, covariates)
    without = fit_cox(*(part[rows] for part in case), NAMES, strata=strata[rows])
    assert_allclose(fit_cox(*case, NAMES, strata=strata).coefficients, without.coefficients)


@pytest.mark.parametrize("ties", ["efron", "breslow"])
@pytest.mark.parametrize("seed", range(4))
def test_splitting_and_shuffling_intervals_changes_nothing(seed, ties):
    start, stop, event, covariates = random_case(seed)
    random = np.random.default_rng(seed)
    cut = np.where(stop - start > 1, start + 1, (start + stop) / 2)
    order = random.permutation(400)
    person = np.tile(np.arange(200), 2)[order]
    whole = fit_cox(start, stop, event, covariates, NAMES, ties=ties, clusters=np.arange(200))
    split = fit_cox(
        np.r_[start, cut][order],
        np.r_[cut, stop][order],
        np.r_[0 * event, event][order],
        covariates[person],
        NAMES,
        ties=ties,
        clusters=person,
    )
    for name in ("coefficients", "covariance", "robust_standard_errors"):
        assert_allclose(getattr(split, name), getattr(whole, name), rtol=1e-9)
    assert_allclose(split.optimum.value, whole.optimum.value, rtol=1e-9)


def test_units_and_origins_do_not_matter():
    *times, covariates = random_case(4)
    units = np.array([1e-9, 1e9, 1])
    plain = fit_cox(*times, covariates, NAMES)
    rescaled = fit_cox(*times, covariates * units + [0, 0, 1e9], NAMES)
    assert_allclose(rescaled.coefficients * units, plain.coefficients)
    assert_allclose(rescaled.standard_errors * units, plain.standard_errors)


def breslow_by_definition(coefficients, start, stop, event, covariates):
    predictor = covariates @ coefficients
    at_risk = (start < stop[event, None]) & (stop[event, None] <= stop)
    return np.sum(predictor[event] - logsumexp(np.where(at_risk, predictor, -np.inf), axis=1))


@pytest.mark.parametrize("seed", range(6))
def test_converges_on_heavy_tails(seed):
    *times, covariates = random_case(seed)
    covariates[:, :2] = np.exp(4 * covariates[:, :2])
    fit = fit_cox(*times, covariates, NAMES, ties="breslow")
    search = minimize(
        lambda z: -breslow_by_definition(z * fit.standard_errors, *times, covariates),
        fit.coefficients / fit.standard_errors + 0.5,
        method="Nelder-Mead",
    )
    assert fit.converged
    assert fit.optimum.value >= -search.fun - 1e-8
    assert_allclose(fit.optimum.value, breslow_by_definition(fit.coefficients, *times, covariates))


@pytest.mark.parametrize("outlier", [100, 1e4, 1e6])
def test_a_risk_score_too_large_for_a_double_leaves_the_rest_intact(outlier):
    start, stop, event, covariates = case = random_case(5, tied=False)
    # Certain to go, and goes before anyone else can: this row adds nothing to the likelihood.
    fit = fit_cox(
        np.r_[start, 3.0],
        np.r_[stop, 3.0 + 1e-9],
        np.r_[event, True],
        np.r_[covariates, [[outlier, 0, 0]]],
        NAMES,
    )
    assert fit.converged
    assert_allclose(fit.coefficients, fit_cox(*case, NAMES).coefficients, rtol=1e-6)


def test_redundant_columns_are_dropped_and_named():
    *times, covariates = random_case(6)
    strata = np.arange(200) % 3
    full = np.column_stack([np.full(200, 0.1), covariates, covariates @ [2, 0.3, -1], strata / 7])
    fit = fit_cox(*times, full, ["flat", *NAMES, "sum", "group"], strata=strata)
    plain = fit_cox(*times, covariates, NAMES, strata=strata)
    assert fit.dropped == {"flat": "constant", "sum": "collinear", "group": "constant"}
    assert fit.names == plain.names
    assert_allclose(fit.covariance, plain.covariance)
    assert_allclose(fit.linear_predictor(full), plain.linear_predictor(covariates))


def test_a_function_of_time_is_constant():
    week = np.tile(np.arange(5.0), 20)
    fit = fit_cox(week, week + 1, np.arange(100) % 7 == 0, np.log1p(week)[:, None], ["tenure"])
    assert fit.dropped == {"tenure": "constant"}


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("kind", ["never leaves", "leaves first", "orders every exit"])
def test_an_infinite_coefficient_is_dropped(kind, seed):
    _, stop, event, covariates = case = random_case(seed, tied=False, delayed=False)
    column = {
        "never leaves": ~event & (np.arange(200) < 40),
        "leaves first": stop <= np.sort(stop[event])[5],
        "orders every exit": -stop,
    }[kind]
    fit = fit_cox(*case[:3], np.column_stack([covariates, column]), [*NAMES, "separates"])
    assert fit.dropped == {"separates": "infinite"}
    assert fit.converged
    assert_allclose(fit.coefficients, fit_cox(*case, NAMES).coefficients)


def test_two_columns_that_separate_only_together_lose_one():
    *times, covariates = random_case(7)
    covariates[:, 1] = covariates[:, 0] + (~times[2] & (np.arange(200) < 40))
    fit = fit_cox(*times, covariates, NAMES)
    assert fit.dropped in ({"a": "infinite"}, {"b": "infinite"})
    assert fit.standard_errors.max() < 1


def has_no_finite_optimum(start, stop, event, covariates):
    """Whether some direction ranks every event at or above all those at risk with it."""
    at_risk = (start < stop[event, None]) & (stop[event, None] <= stop)
    margins = (covariates[event, None] - covariates)[at_risk]
    best = linprog(-margins.sum(axis=0), -margins, np.zeros(len(margins)), bounds=(-1, 1))
    return -best.fun > 1e-7


@pytest.mark.parametrize("seed", range(25))
def test_columns_are_infinite_exactly_when_a_linear_programme_says_so(seed):
    random = np.random.default_rng(seed)
    times = np.zeros(30), random.integers(1, 40, 30), np.arange(30) < random.integers(1, 12)
    covariates = np.c_[random.lognormal(size=(30, 5)), random.random((30, 3)) < 0.3]
    fit = fit_cox(*times, covariates, list("abcdefgh"))
    assert fit.converged
    assert ("infinite" in fit.dropped.values()) == has_no_finite_optimum(*times, covariates)
    assert not fit.names or not has_no_finite_optimum(*times, covariates[:, fit.columns])


@pytest.mark.parametrize("size", [0, 5])
def test_no_events(size):
    covariates = np.arange(size)[:, None]
    fit = fit_cox([0] * size, [1] * size, [0] * size, covariates, ["x"], clusters=range(size))
    assert (fit.names, fit.dropped, fit.converged) == ((), {"x": "no_events"}, False)
    assert fit.linear_predictor(covariates).tolist() == [0] * size


def test_no_covariates_gives_the_null_likelihood():
    fit = fit_cox([0, 0, 0], [1, 2, 3], [1, 0, 1], np.empty((3, 0)), [])
    assert_allclose(fit.optimum.value, np.log(1 / 3))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"stop": [0, 2]}, "after its start"),
        ({"start": [np.nan, 0]}, "after its start"),
        ({"event": [2, 0]}, "0 or 1"),
        ({"event": [1]}, "one entry for each row"),
        ({"covariates": [[np.nan], [1]]}, "Column 0 of covariates has a missing"),
        ({"names": ["x", "y"]}, "one distinct name"),
        ({"ties": "exact"}, "'efron' or 'breslow'"),
        ({"strata": ["a", None]}, "strata has a missing label"),
        ({"clusters": [1]}, "clusters needs one label"),
    ],
)
def test_bad_input_is_refused(change, message):
    valid = {
        "start": [0, 0],
        "stop": [1, 2],
        "event": [1, 0],
        "covariates": [[0], [1]],
        "names": ["x"],
    }
    with pytest.raises(ValueError, match=message):
        fit_cox(**valid | change)
