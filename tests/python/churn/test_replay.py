import numpy as np
import pytest
from ruptures import Pelt
from ruptures.base import BaseCost
from scipy.stats import poisson

from attrition.churn.changes.histories import Histories
from attrition.churn.changes.noise import Noise, Scale
from attrition.churn.changes.partition import last_changes, log_likelihood
from attrition.churn.changes.replay import replay

SESSIONS_AND_TICKETS = np.array([-1, 1])


class PoissonCost(BaseCost):
    model, min_size = "poisson", 1

    def fit(self, signal):
        self.signal = signal
        return self

    def error(self, start, end):
        weeks = self.signal[start:end]
        return -2 * poisson.logpmf(weeks, weeks.mean(axis=0)).sum()


def alarms_of(series, directions=SESSIONS_AND_TICKETS):
    """(onset, raised, last) for one customer, among enough steady ones to set the noise."""
    crowd = np.random.default_rng(0).poisson((3, 0.05), (40, 50, 2))
    found = replay(Histories.from_series([*crowd, series]), directions)
    own = found.customer == len(crowd)
    return list(zip(found.onset[own], found.raised[own], found.last[own], strict=True))


def weeks(*runs):
    return np.concatenate([np.tile((sessions, tickets), (n, 1)) for sessions, tickets, n in runs])


def each_week(running):
    """Running exposures where every week is alike."""
    return np.indices(running.shape)[1].astype(float)


def shifting_counts(seed):
    random = np.random.default_rng(seed)
    rates = np.repeat(random.gamma(1, [4, 0.5], (4, 2)), random.integers(3, 12, 4), axis=0)
    return random.poisson(rates)


@pytest.mark.parametrize("seed", range(5))
def test_one_pass_finds_pelt_s_optimum_for_each_prefix(seed):
    series = shifting_counts(seed)
    running = np.pad(series.cumsum(axis=0), ((1, 0), (0, 0))).T[:, :, None].astype(float)
    starts = last_changes(running, each_week(running), penalty=8)[:, 0]
    for end in range(4, len(series) + 1, 5):
        ends = [end]
        while starts[ends[0]]:
            ends.insert(0, starts[ends[0]])
        peer = Pelt(custom_cost=PoissonCost(), min_size=1, jump=1).fit(series[:end])
        assert ends == peer.predict(pen=8)


@pytest.mark.parametrize("rate", [0.01, 1, 1e3, 1e7])
def test_the_shortlist_never_loses_the_best_start(rate):
    counts = np.random.default_rng(0).poisson(rate, (2, 60, 300)) / 0.7
    running = np.pad(counts.cumsum(axis=1), ((0, 0), (1, 0), (0, 0)))
    gain, starts = np.zeros((61, 300)), last_changes(running, each_week(running), penalty=4)
    for end in range(1, 61):
        spans = np.arange(end, 0, -1)[:, None]
        scores = sum((log_likelihood(x[end] - x[:end], spans) for x in running), gain[:end])
        gain[end] = scores.max(axis=0) - 2
        np.testing.assert_array_equal(starts[end], scores.argmax(axis=0))


@pytest.mark.parametrize("seed", range(30))
def test_pooled_noise_is_that_of_all_the_weeks(seed):
    random = np.random.default_rng(seed)
    rate, shift = random.choice([0.5, 1.3, 4]), random.choice([-2, 0, 1])
    customers = [random.poisson(rate, (n, 1)) + shift for n in [20, *random.integers(0, 20, 5)]]
    histories = Histories.from_series(customers)
    floor = min(histories.values.min(), 0)
    above = histories.values[histories.values > floor] - floor
    counts = [each[:, 0] - floor for each in customers if len(each) >= 8]
    noise = np.median([(np.diff(x) ** 2).sum() / x.sum() / 2 for x in counts if x.any()])
    expected = Scale(floor, max(noise, above.min()), np.median(above) > above.min())
    assert Scale.pool(Noise.measure(histories, 0), 1) == expected


def test_a_stray_ticket_is_no_alarm_but_a_burst_is_one_at_once():
    assert alarms_of(weeks((3, 0, 103), (3, 1, 1))) == []
    assert alarms_of(weeks((3, 0, 30), (3, 3, 1))) == [(30, 30, 30)]


def test_silence_is_dated_to_its_start_but_seen_later():
    # One silent week at 4 a week has deviance 7.9, and two have 15.5.
    assert alarms_of(weeks((4, 0, 30), (0, 0, 10))) == [(30, 31, 39)]


def test_an_alarm_ends_with_a_recovery():
    [(onset, _, last)] = alarms_of(weeks((3, 0, 30), (0, 0, 6), (3, 0, 20)))
    assert onset == 30
    assert 35 <= last <= 38


@pytest.mark.parametrize(
    "series",
    [weeks((1, 2, 20), (9, 0, 20)), weeks((3, 0, 40)), weeks((9, 0, 4), (0, 9, 3))],
    ids=["improving", "constant", "too short"],
)
def test_no_alarm(series):
    assert alarms_of(series) == []


def test_one_large_amount_is_no_alarm():
    random = np.random.default_rng(1)
    refunds = random.lognormal(3, 1.5, (300, 60, 1)) * (random.random((300, 60, 1)) < 0.05)
    assert len(replay(Histories.from_series(refunds), np.array([1])).customer) < 15


@pytest.mark.parametrize("seed", range(10))
def test_later_weeks_change_no_earlier_alarm(seed):
    series = shifting_counts(seed)
    cut = len(series) * 2 // 3
    crowd = [np.tile([[1, 1], [2, 0], [4, 0]], (9, 1))] * 9  # Holds the shared noise level still.

    def standing(series):
        found = replay(Histories.from_series([series, *crowd]), SESSIONS_AND_TICKETS)
        spans = zip(found.customer, found.onset, found.raised, found.last, strict=True)
        return [(o, r, min(last, cut - 1)) for who, o, r, last in spans if who == 0 and r < cut]

    assert standing(series) == standing(series[:cut])


def test_units_and_neighbours_do_not_matter():
    customers = [shifting_counts(seed) for seed in range(300)] + [np.empty((0, 2))]
    found = replay(Histories.from_series(customers), SESSIONS_AND_TICKETS)
    reversed_and_scaled = [series * [0.25, 1024] for series in customers[::-1]]
    again = replay(Histories.from_series(reversed_and_scaled), SESSIONS_AND_TICKETS)
    assert len(found.customer) > 100
    assert {*zip(found.customer, found.raised, found.last, strict=True)} == {
        *zip(300 - again.customer, again.raised, again.last, strict=True)
    }


def test_a_signal_may_be_negative():
    mood = np.random.default_rng(2).normal(0, 1, (50, 40, 1))
    mood[0, 30:] -= 3
    found = replay(Histories.from_series(mood), np.array([-1]))
    assert found.onset[(found.customer == 0) & (found.last == 39)] == pytest.approx([30], abs=3)


@pytest.mark.parametrize("rates", [(3, 0.05), (0.3, 0.05), (0.05, 0.01), (20, 2)])
def test_about_one_steady_customer_in_ten_at_most_alarms_in_a_year(rates):
    customers = np.random.default_rng(3).poisson(rates, (600, 8 + 51, 2))
    assert (
        len({*replay(Histories.from_series(customers), SESSIONS_AND_TICKETS).customer}) < 0.11 * 600
    )
