import numpy as np
import pandas as pd
import pytest
from ruptures import Pelt

from attrition.churn.changes.hindsight import Detection, detect_deteriorations
from attrition.churn.changes.histories import Histories
from attrition.simulate.business import simulate_business


def detect_each(customers, directions):
    return detect_deteriorations(Histories.from_series(customers), directions)


def detect(series, directions):
    return detect_each([series], directions)[0]


def steps(*levels_and_weeks):
    return np.concatenate([np.full(weeks, level) for level, weeks in levels_and_weeks])[:, None]


@pytest.mark.parametrize(
    ("series", "expected"),
    [
        (np.empty((0, 1)), Detection("too_short")),
        (steps((9, 4), (0, 3)), Detection("too_short")),
        (steps((0, 30)), Detection("flat")),
        (steps((0.3, 15), (0.1 + 0.2, 15)), Detection("flat")),
        (np.arange(30)[:, None] % 2, Detection("no_change")),
        (steps((9, 4), (0, 4)), Detection("deterioration", (4,), 4)),
        (steps((9, 29), (0, 1)), Detection("deterioration", (29,), 29)),
        (steps((1, 20), (9, 10)), Detection("no_deterioration", (20,))),
        (steps((9, 1), (0, 29)), Detection("no_deterioration", (1,))),
        (steps((9, 20), (0, 20), (8, 10)), Detection("no_deterioration", (20, 40))),
        (steps((9, 40), (5, 40), (0, 40)), Detection("deterioration", (40, 80), 40)),
        (steps((9, 20), (0, 5), (9, 30), (0, 20)), Detection("deterioration", (20, 25, 55), 55)),
        (steps((9, 30), (0, 20), (25, 1), (0, 20)), Detection("deterioration", (30, 50, 51), 30)),
    ],
)
def test_shapes(series, expected):
    assert detect(series, [-1]) == expected
    assert detect(-series, [1]) == expected


def test_a_flat_signal_is_ignored():
    falling = steps((9, 20), (0, 10))
    assert detect(np.c_[0 * falling, falling], [1, -1]).onset == 20


def test_fewer_tickets_with_more_sessions_is_no_deterioration():
    series = np.c_[steps((1, 20), (5, 20)), steps((3, 20), (0, 20))]
    assert detect(series, [-1, 1]) == Detection("no_deterioration", (20,))


@pytest.mark.parametrize(
    ("series", "directions", "message"),
    [
        (np.ones(9), [1], "weeks by signals"),
        (np.ones((9, 2)), [1], "weeks by signals"),
        (np.ones((9, 1)), [0], "weeks by signals"),
        (np.full((9, 1), np.nan), [1], "missing or infinite"),
    ],
)
def test_bad_input_is_refused(series, directions, message):
    with pytest.raises(ValueError, match=message):
        detect(series, directions)


def shifting_counts(seed):
    random = np.random.default_rng(seed)
    rates = np.repeat(random.gamma(1, [4, 0.5], (4, 2)), random.integers(2, 15, 4), axis=0)
    return random.poisson(rates)


def test_units_do_not_matter():
    customers = [shifting_counts(seed) for seed in range(200)]
    converted = [series * [1 / 60, 1e7] + [3, 0] for series in customers]
    assert detect_each(converted, [-1, 1]) == detect_each(customers, [-1, 1])


@pytest.mark.parametrize("seed", range(20))
def test_breakpoints_match_exhaustive_pelt(seed):
    series = shifting_counts(seed)
    series = series + np.random.default_rng(seed).normal(0, 0.01, series.shape)  # No exact ties.
    peer = Pelt(model="l2", min_size=1, jump=1).fit(series / series.std(axis=0))
    ends = peer.predict(pen=3 * np.log(len(series)))
    assert detect(series, [-1, 1]).breakpoints == tuple(ends[:-1])


@pytest.mark.parametrize("weeks", [12, 52, 150])
@pytest.mark.parametrize("rates", [(3, 0.05), (0.3, 0.05), (0.05, 0.01), (20, 2)])
def test_stationary_counts_rarely_raise_an_alarm(rates, weeks):
    customers = np.random.default_rng(weeks).poisson(rates, (400, weeks, 2))
    alarms = [each.onset is not None for each in detect_each(customers, [-1, 1])]
    assert np.mean(alarms) < 0.1


@pytest.fixture(scope="module")
def simulated():
    """Each customer seen for 12 weeks or more, with the detected onset less the true one."""

    def week(days):
        return (pd.to_datetime(days) - pd.Timestamp("2021-01-04")).dt.days // 7

    business = simulate_business(2_000, seed=5)
    people = business.customers.to_pandas().merge(business.truth.to_pandas())
    people = people.assign(first=week(people.signed_up_at), weeks=people.weekly_hazard.map(len))
    people = people.query("weeks >= 12").set_index("customer_id")
    activity = business.activity.to_pandas()
    weekly = activity.groupby(["customer_id", week(activity.occurred_at)])[
        ["sessions", "support_tickets"]
    ].sum()
    customers = [
        weekly.loc[customer].reindex(range(first, first + weeks), fill_value=0)
        for customer, first, weeks in people[["first", "weeks"]].itertuples()
    ]
    found = [each.onset for each in detect_each(customers, [-1, 1])]
    people["found"] = people["first"] + np.array(found, dtype=float)
    return people.assign(delay=people.found - week(people.onset_on))


def test_finds_abrupt_incidents_to_the_week(simulated):
    exits = simulated.query("mechanism == 'abrupt_exit'").dropna(subset=["onset_on", "churned_at"])
    assert exits.found.notna().mean() > 0.5
    assert (exits.delay.dropna().abs() <= 1).mean() > 0.75


def test_finds_slow_fades_a_little_after_they_begin(simulated):
    fades = simulated.query("mechanism == 'slow_fade'").dropna(subset=["onset_on", "churned_at"])
    assert fades.found.notna().mean() > 0.45
    assert 0 <= fades.delay.median() <= 8


def test_customers_with_no_onset_are_mostly_left_alone(simulated):
    assert simulated[simulated.onset_on.isna()].found.notna().mean() < 0.12
