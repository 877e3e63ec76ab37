"""Another engine hands the fits their tables in parts, in any order, and with its own text type."""

import pickle

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pytest
from churn import churn_cases
from forecast import forecast_cases

from attrition.churn import effects, scoring
from attrition.churn.changes.tables import (
    find_deteriorations,
    measure_noise,
    pool_noise,
    replay_alarms,
)
from attrition.churn.panel import NEVER
from attrition.churn.routes.fit import fit_routes
from attrition.churn.segments import by_segment
from attrition.forecast.fit import fit_forecasts
from attrition.settings import Settings

CUSTOMERS = 200
KEYS = np.arange(2 * CUSTOMERS, dtype=np.int32)
SEGMENTS = np.repeat(["a", "b"], CUSTOMERS)
DIRECTIONS = pa.table(
    {
        "segment": ["a", "a", "b", "b"],
        "measure": ["active_days", "signal_1"] * 2,
        "measure_name": ["active days", "tickets"] * 2,
        "direction": [-1, 1, -1, 0],
        "mirrors_activity": [True, False] * 2,
    }
)


def disguised(table):
    wide = [f.with_type(pa.large_string()) if f.type == pa.string() else f for f in table.schema]
    table = table.take(np.random.default_rng(0).permutation(len(table))).cast(pa.schema(wide))
    return pa.concat_tables([table[: len(table) // 3], table[len(table) // 3 :]])


def part_of(table, keys):
    if "customer_key" in table.column_names:
        table = table.filter(pc.is_in(table["customer_key"], pa.array(keys)))
    return disguised(table)


def rows_of(*tables):
    rows = (row for table in tables for row in table.to_pylist())
    return sorted(repr(row | {"fit_seconds": None}) for row in rows)


def assert_same_in_parts(fit, tables, parts):
    whole = fit(*tables)
    pieces = [fit(*(part_of(table, keys) for table in tables)) for keys in parts]
    assert len(whole) > 10
    assert rows_of(*pieces) == rows_of(whole)
    assert fit(*(disguised(table)[:0] for table in tables)) == whole[:0]


@pytest.fixture(scope="module")
def weekly():
    random = np.random.default_rng(0)
    first = random.integers(-60, 0, len(KEYS))
    first[:3] = 0
    windows = {"segment": SEGMENTS, "customer_key": KEYS, "first_week": first}
    key, week = np.repeat(KEYS, 60), np.tile(np.arange(-60, 0), len(KEYS))
    is_worse = week > random.integers(-30, 30, len(KEYS))[key]
    activity = {
        "customer_key": key,
        "week": week,
        "active_days": random.poisson(np.where(is_worse, 0.5, 3)),
        "signal_1": random.exponential(np.where(is_worse, 2, 0.3)) - 0.1,
    }
    seasons = {"segment": np.repeat(["a", "b"], 60), "week": week[:120]}
    seasons |= {"activity_level": random.uniform(0.5, 1.5, 120)}
    return (
        pa.table(windows | {"last_week": np.full(len(KEYS), -1)}),
        pa.table(activity).filter(pc.field("active_days") > 0),
        DIRECTIONS,
        pa.table(seasons | {"order_size_level": np.ones(120)}),
    )


BY_SEGMENT = np.split(KEYS, 2)
BUCKETS = [KEYS[:3], KEYS[3:4], KEYS[4::2], KEYS[5::2]]


def test_deteriorations_for_any_customers(weekly):
    assert_same_in_parts(find_deteriorations, weekly, BUCKETS)


def test_alarms_for_a_segment(weekly):
    def with_own_scales(*tables):
        return replay_alarms(*tables, pool_noise(measure_noise(*tables)))

    assert_same_in_parts(with_own_scales, weekly, BY_SEGMENT)


def test_alarms_for_any_customers_given_the_segment_s_scales(weekly):
    assert_same_in_parts(measure_noise, weekly, BUCKETS)
    noise = disguised(measure_noise(*weekly))
    assert not len(pool_noise(noise[:0]))
    tables = (*weekly, pool_noise(noise))
    assert_same_in_parts(replay_alarms, tables, BUCKETS)


def test_routes_for_a_segment():
    random = np.random.default_rng(0)
    baseline = random.normal(4, 0.1, len(KEYS))
    recent = np.where(KEYS % 2, baseline, random.uniform(0, 1, len(KEYS)))
    same = {"measure": "active_days", "measure_name": "active days", "weeks": 40}
    same |= {"is_inferred": False}
    levels = pa.table(
        {"segment": SEGMENTS, "customer_key": KEYS, "is_learnt_from": KEYS % 3 > 0}
        | {name: [value] * len(KEYS) for name, value in same.items()}
        | {"overall": recent, "baseline": baseline, "recent": recent, "latest": recent}
    )
    assert_same_in_parts(fit_routes, (levels, DIRECTIONS), BY_SEGMENT)


@pytest.mark.parametrize(
    ("fit", "schema"),
    [
        (scoring.score_segment, scoring.SCHEMA),
        (lambda segment: effects.estimate_effects(segment, Settings()), effects.SCHEMA),
    ],
    ids=["scores", "effects"],
)
def test_risk_for_a_segment(fit, schema):
    panel = churn_cases.simulate(len(KEYS), lambda bad, _: 0.02 + 0.05 * bad, weeks=50).panel
    people = {"segment": SEGMENTS, "customer_id": KEYS.astype(str)}
    sample = people | {"customer_key": KEYS, "draw": 7 * KEYS % CUSTOMERS + 1}
    sample |= {"is_inferred": KEYS < 0, "segment_has_activity": KEYS < CUSTOMERS}
    sample |= {"is_subscription": KEYS < 0, "is_undated": KEYS < 0}
    spans = {
        "customer_key": KEYS[panel.customer],
        "week": panel.week,
        "tenure_start": panel.start,
        "tenure_stop": panel.stop,
        "event_week": pa.array(panel.event_week, mask=panel.event_week == NEVER),
    }
    weeks = spans | {"signal_1_mean_4w": panel.behaviour["spend"], "flag": panel.start % 3 == 0}
    attributes = people | {"attribute": ["plan"] * len(KEYS)}
    attributes |= {"attribute_value": np.array(["x", "y"])[KEYS % 2]}
    attributes |= {"attribute_number": pa.nulls(len(KEYS), pa.float64())}
    assert_same_in_parts(
        by_segment(fit, schema, ["tickets"]),
        [pa.table(each) for each in (sample, weeks, spans, attributes)],
        BY_SEGMENT,
    )


def test_forecasts_with_each_segment_fitted_elsewhere():
    def sent(value):
        return pickle.loads(pickle.dumps(value))

    def elsewhere(fit, parts):
        return [sent(sent(fit)(sent(part))) for part in parts]

    one, other = (forecast_cases.cells_of(forecast_cases.simulate(n, 6, 50)) for n in (0, 1))
    cells = pa.concat_tables([one, other.set_column(0, "segment", [["b"] * len(other)])])
    seed, settings = disguised(forecast_cases.SMALL_SEED), Settings(horizon=2)
    whole = forecast_cases.fit(cells, horizon=2)
    assert fit_forecasts(disguised(cells), seed, settings, elsewhere) == whole
    assert fit_forecasts(disguised(cells)[:0], seed, settings, elsewhere) == whole[:0]
