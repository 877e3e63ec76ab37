import numpy as np
import pandas as pd
import pytest
from lifelines import CoxPHFitter
from lifelines.statistics import proportional_hazard_test
from numpy.testing import assert_allclose
from scipy.stats import kstest, rankdata

from attrition.churn.cox.fit import fit_cox
from attrition.churn.cox.schoenfeld import Proportionality, check_proportional_hazards

pytestmark = pytest.mark.filterwarnings("ignore:Starting with pandas", "error::RuntimeWarning")


def check(*data, names=("a", "b"), strata=None):
    return check_proportional_hazards(fit_cox(*data, names, strata=strata))


def lifetimes(seed, size, shape=1.0):
    """Hazards are proportional in a, and in b only when the shape of its group is 1."""
    random = np.random.default_rng(seed)
    a, b = random.normal(size=size), random.random(size) < 0.5
    stop = random.exponential(np.exp(-0.3 * a)) ** np.where(b, shape, 1)
    return np.zeros(size), stop, random.random(size) < 0.8, np.c_[a, b]


def test_two_events_by_hand():
    # At beta = 0 the residuals are 1/2 and -1/2, each of variance 1/4, at centred ranks -1/2 and
    # 1/2. The score is -1/2 and its variance 1/8.
    result = check([0, 0, 1], [1, 2, 3], [1, 1, 0], [[1], [0], [1]], names=["x"])
    assert result.overall == result.by_name["x"]
    assert result.overall.statistic == pytest.approx(2)
    assert result.overall.p_value == pytest.approx(0.157299, abs=1e-6)


def test_equals_the_score_test_from_the_likelihood_by_definition():
    _, stop, event, covariates = lifetimes(1, 60, shape=2)
    start, stop = np.arange(60) % 3, np.arange(60) % 3 + np.ceil(4 * stop)
    strata = np.arange(60) % 2
    ranks = dict(zip(stop[event], rankdata(stop[event]) / 60, strict=True))

    def efron(parameters):
        total = 0
        for time, stratum in set(zip(stop[event], strata[event], strict=True)):
            risk = np.exp(covariates @ (parameters[:2] + parameters[2:] * ranks[time]))
            present = (start < time) & (time <= stop) & (strata == stratum)
            tied = risk[present & event & (stop == time)]
            totals = risk[present].sum() - np.arange(len(tied)) / len(tied) * tied.sum()
            total += np.log(tied / totals).sum()
        return total

    def slope(function):
        return lambda at: np.array(
            [(function(at + step) - function(at - step)) / 2e-4 for step in 1e-4 * np.eye(4)]
        )

    data = start, stop, event, covariates
    null = np.r_[fit_cox(*data, "ab", strata=strata).coefficients, 0, 0]
    score, information = slope(efron)(null), -slope(slope(efron))(null)
    result = check(*data, strata=strata)
    for test, free in [
        (result.by_name["a"], [0, 1, 2]),
        (result.by_name["b"], [0, 1, 3]),
        (result.overall, [0, 1, 2, 3]),
    ]:
        expected = score[free] @ np.linalg.solve(information[np.ix_(free, free)], score[free])
        assert_allclose(test.statistic, expected, rtol=1e-4)
        assert test.degrees_of_freedom == len(free) - 2


@pytest.mark.parametrize("seed", range(3))
def test_is_near_the_lifelines_shortcut_where_risk_sets_stay_alike(seed):
    start, stop, _, covariates = lifetimes(seed, 2_000, shape=1.2)
    data = start, stop, stop < 0.3, covariates
    frame = pd.DataFrame(covariates, columns=["a", "b"]).assign(stop=stop, event=data[2])
    peer = proportional_hazard_test(CoxPHFitter().fit(frame, "stop", "event"), frame, "rank")
    found = [test.statistic**0.5 for test in check(*data).by_name.values()]
    assert_allclose(found, np.sqrt(peer.test_statistic), atol=0.15)


def test_p_values_are_uniform_when_hazards_are_proportional():
    p_values = [check(*lifetimes(seed, 150)).overall.p_value for seed in range(200)]
    assert kstest(p_values, "uniform").pvalue > 0.05


def test_names_the_violator_and_skips_dropped_columns():
    *times, covariates = lifetimes(2, 600, shape=2)
    tests = check(*times, np.c_[np.ones(600), covariates], names=["flat", "a", "b"]).by_name
    assert list(tests) == ["a", "b"]
    assert tests["b"].p_value < 1e-6 < 0.01 < tests["a"].p_value


@pytest.mark.parametrize("event", [[0, 0, 0], [1, 1, 0]])
def test_fewer_than_two_event_times_leave_nothing_to_test(event):
    result = check([0, 0, 0], [1, 1, 1], event, [[1], [0], [0]], names=["x"])
    assert result == Proportionality({}, None)


def test_a_dropped_column_changes_no_test():
    *times, covariates = lifetimes(3, 200)
    padded = np.c_[np.ones(len(covariates)), covariates]
    found, plain = check(*times, padded, names=("flat", "a", "b")), check(*times, covariates)
    assert list(found.by_name) == ["a", "b"]
    assert found.overall.statistic == pytest.approx(plain.overall.statistic)
